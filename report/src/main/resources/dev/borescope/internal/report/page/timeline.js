// The timeline: the range of time on show, the tracks above the threads', and the pointer on them.

import { binEvents, statesOf } from "./bins.js";
import { byId, element, followWidth, swatch } from "./dom.js";
import { Lanes } from "./lanes.js";
import { amount, counted, duration, size } from "./numbers.js";
import { NONE } from "./stacks.js";
import { hideTooltip, showTooltip } from "./tooltip.js";
import { COLUMN_PIXELS, Track } from "./tracks.js";

const AXIS_PIXELS = 16;
const OVERVIEW_PIXELS = 36;
const PAUSE_PIXELS = 20;
const DRAG_PIXELS = 3;
const LEAST_SHOWN_NANOS = 10_000;
/** A selection narrower than this part of the view is zoomed to, with this many widths around. */
const NARROW_PART = 0.02;
const WIDTHS_AROUND = 4;

/** @typedef {import("./events.js").Range} Range */

export class Timeline {
  #overview = byId("overview", HTMLCanvasElement);
  /** @type {import("./lanes.js").Scene | null} */
  #scene = null;
  /** @type {{x: number, time: number, call: number} | null} */
  #drag = null;
  #times;
  #pauses;
  #calls;
  #lanes;
  #wall;
  #select;

  /**
   * @param {import("./data.js").Times} times
   * @param {{pauses: import("./data.js").Columns, calls: import("./data.js").Columns}} columns
   * @param {import("./threads.js").Group[]} groups
   * @param {import("./events.js").Events | undefined} wall
   * @param {(change: Partial<import("./events.js").Selection>) => void} select
   */
  constructor(times, { pauses, calls }, groups, wall, select) {
    this.#times = times;
    this.#pauses = pauses;
    this.#calls = calls;
    this.#select = select;
    /** @type {Range} */
    this.shown = { from: 0, to: times.nanos };
    const onThreads = (/** @type {number[] | null} */ threads) => select({ threads });
    this.#lanes = new Lanes(groups, calls, times.callNames, wall, onThreads, () => this.draw());
    byId("timeline", HTMLElement).hidden = false;
    byId("pause-track", HTMLElement).hidden = pauses.starts.length === 0;
    this.#wall = wall;
    this.#listen();
  }

  /** @param {import("./lanes.js").Scene} scene */
  show(scene) {
    const before = this.#scene;
    this.#scene = scene;
    if (before?.events !== scene.events) this.#fillLegend(scene.events);
    const { threads, label } = scene.selection;
    const isSame =
      before?.events === scene.events &&
      before.selection.threads === threads &&
      before.selection.label === label &&
      before.matchedTips === null &&
      scene.matchedTips === null;
    if (isSame) this.#showRange(scene.selection.range);
    else this.draw();
  }

  draw() {
    const scene = this.#scene;
    if (scene === null) return;
    const { events, selection, matchedTips } = scene;
    const { shown } = this;
    const width = this.#overview.clientWidth;
    new Track(byId("axis", HTMLCanvasElement), width, AXIS_PIXELS, shown).axis(AXIS_PIXELS);
    const columns = Math.ceil(width / COLUMN_PIXELS);
    const bins = binEvents(events, { ...selection, range: shown }, columns, matchedTips);
    new Track(this.#overview, width, OVERVIEW_PIXELS, shown).columns(
      bins,
      bins.peak,
      1,
      OVERVIEW_PIXELS - 2,
    );
    byId("overview-name", HTMLElement).textContent = selection.threads
      ? "Selected threads"
      : "All threads";
    byId("overview-scale", HTMLElement).textContent = scaleText(events, bins);
    new Track(byId("pauses", HTMLCanvasElement), width, PAUSE_PIXELS, shown).pauses(
      this.#pauses,
      PAUSE_PIXELS,
    );
    this.#lanes.draw(scene, shown, width);
    this.#showRange(selection.range);
  }

  /** Fills the width with the selected range, or if it does already, with the whole recording. */
  toggleZoom() {
    const range = this.#scene?.selection.range;
    this.#zoomTo(range && !this.#isShown(range) ? range : { from: 0, to: this.#times.nanos });
  }

  /** Brings the selection into view, if it is out of it or too thin to see. */
  reveal() {
    const range = this.#scene?.selection.range;
    if (range) {
      const { from, to } = this.shown;
      const length = range.to - range.from;
      if (range.from < from || range.to > to || length < NARROW_PART * (to - from)) {
        this.#zoomTo({
          from: range.from - WIDTHS_AROUND * length,
          to: range.to + WIDTHS_AROUND * length,
        });
      }
    }
    this.#lanes.revealSelected();
  }

  /** @param {Range} range */
  #isShown(range) {
    const { from, to } = this.#clamped(range);
    return from === this.shown.from && to === this.shown.to;
  }

  /** @param {Range} range */
  #clamped(range) {
    const from = Math.max(0, Math.min(range.from, this.#times.nanos - LEAST_SHOWN_NANOS));
    return { from, to: Math.max(Math.min(range.to, this.#times.nanos), from + LEAST_SHOWN_NANOS) };
  }

  /** @param {Range} range */
  #zoomTo(range) {
    this.shown = this.#clamped(range);
    this.draw();
  }

  /** @param {Range | null} range */
  #showRange(range) {
    const { from, to } = this.shown;
    const band = byId("band", HTMLElement);
    band.hidden = range === null;
    for (const end of /** @type {const} */ (["from", "to"])) {
      const part = ((range?.[end] ?? 0) - from) / (to - from);
      band.style.setProperty(`--${end}`, `${100 * Math.max(0, Math.min(1, part))}%`);
    }
    const zoom = byId("zoom-time", HTMLButtonElement);
    const zoomsIn = range !== null && !this.#isShown(range);
    const isWhole = this.#isShown({ from: 0, to: this.#times.nanos });
    zoom.textContent = zoomsIn
      ? "Zoom to the range (z)"
      : isWhole
        ? "Drag to select a range"
        : "Show all the time (z)";
    zoom.disabled = !zoomsIn && isWhole;
  }

  /** @param {import("./events.js").Events} events */
  #fillLegend(events) {
    const { undrawnCalls } = this.#times;
    const calls = this.#calls.starts.length;
    const longest = undrawnCalls > 0 ? `, the longest ${calls.toLocaleString("en")}` : "";
    const items = [
      ...statesOf(events.profile.shape === "STATE" ? events : (this.#wall ?? events)),
      ...(calls > 0 ? [{ id: "call", label: `traced calls${longest}` }] : []),
      ...(this.#pauses.starts.length > 0
        ? [{ id: "pause", label: "pause; the line is the heap in use after it" }]
        : []),
    ];
    byId("time-legend", HTMLElement).replaceChildren(
      ...items.map(({ id, label }) => element("li", "", swatch(id), label)),
    );
  }

  /** @param {MouseEvent} event */
  #timeAt({ clientX }) {
    const { left, width } = this.#overview.getBoundingClientRect();
    const { from, to } = this.shown;
    return Math.round(from + (to - from) * Math.max(0, Math.min(1, (clientX - left) / width)));
  }

  /** How far from a thin thing the pointer may be, in nanoseconds. */
  get #slack() {
    return (2 * (this.shown.to - this.shown.from)) / this.#overview.clientWidth;
  }

  /** @param {MouseEvent} event */
  #dragged(event) {
    const drag = this.#drag;
    if (drag === null || Math.abs(event.clientX - drag.x) < DRAG_PIXELS) return null;
    const time = this.#timeAt(event);
    return { from: Math.min(time, drag.time), to: Math.max(time, drag.time) };
  }

  #listen() {
    const tracks = byId("tracks", HTMLElement);
    tracks.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || !(event.target instanceof HTMLCanvasElement)) return;
      const time = this.#timeAt(event);
      this.#drag = { x: event.clientX, time, call: this.#lanes.callAt(event, time, this.#slack) };
      tracks.setPointerCapture(event.pointerId);
    });
    tracks.addEventListener("pointermove", (event) => {
      const range = this.#dragged(event);
      if (range) this.#showRange(range);
      showTooltip(
        range ? [element("p", "", duration(range.to - range.from))] : this.#notesAt(event),
        event,
      );
    });
    tracks.addEventListener("pointerup", (event) => {
      const range = this.#dragged(event);
      const drag = this.#drag;
      this.#drag = null;
      if (drag === null) return;
      const { threads, starts, lengths } = this.#calls;
      const from = starts[drag.call];
      if (range || drag.call === NONE) this.#select({ range });
      else
        this.#select({
          threads: [threads[drag.call]],
          range: { from, to: from + lengths[drag.call] },
        });
    });
    tracks.addEventListener("pointercancel", () => {
      this.#drag = null;
    });
    tracks.addEventListener("pointerleave", hideTooltip);
    byId("zoom-time", HTMLElement).addEventListener("click", () => this.toggleZoom());
    followWidth(this.#overview, () => this.draw());
  }

  /** @param {MouseEvent} event */
  #notesAt(event) {
    if (!(event.target instanceof HTMLCanvasElement)) return [];
    const time = this.#timeAt(event);
    const call = this.#lanes.callAt(event, time, this.#slack);
    const { names, lengths } = this.#calls;
    const notes = [
      ...(call === NONE
        ? []
        : [`${this.#times.callNames[names[call]]} took ${duration(lengths[call])}`]),
      ...(event.target.id === "pauses" ? this.#pauseNotes(time) : []),
    ];
    const when = element("small", "", `${(time / 1e9).toFixed(3)} s, ${this.#clockAt(time)}`);
    return [...notes, when].map((note) => element("p", "", note));
  }

  /** @param {number} time */
  #clockAt(time) {
    const { startMillis, zones } = this.#times;
    const millis = startMillis + time / 1e6;
    const zone = zones.filter((it) => it.fromMillis <= millis).pop() ?? zones[0];
    const clock = new Date(millis + zone.offsetMillis).toISOString();
    return `${clock.slice(0, 10)} ${clock.slice(11, 23)} ${zone.name}`;
  }

  /** @param {number} time */
  #pauseNotes(time) {
    const { starts, lengths, counts, paused, names, heapBytes, heapLimits } = this.#pauses;
    const slack = this.#slack;
    const [at] = [...starts.keys()]
      .filter((it) => time >= starts[it] - slack && time <= starts[it] + lengths[it] + slack)
      .sort((a, b) => paused[b] / counts[b] - paused[a] / counts[a]);
    if (at === undefined) return [];
    const what = `${this.#times.pauseNames[names[at]]}: ${counted(counts[at], "pause")}, ${duration(paused[at])}`;
    const held = `The heap then held ${size(heapBytes[at])} of at most ${size(heapLimits[at])}`;
    return heapLimits[at] > 0 ? [what, held] : [what];
  }
}

/**
 * A rate's peak would mislead, since it depends on how few samples a column has.
 * @param {import("./events.js").Events} events
 * @param {import("./bins.js").Bins} bins
 */
function scaleText({ profile, isTimed, isLevel }, { peak, mean }) {
  if (!isTimed) return "this profile has no times";
  if (isLevel) return `up to ${amount(peak)}`;
  const rate = mean * 1e9;
  if (profile.unit === "COUNT" && rate < 100)
    return `${Number(rate.toPrecision(2))} a second on average`;
  if (profile.unit !== "NANOS") return `${amount(rate)} a second on average`;
  return `${Number(mean.toPrecision(2))} ${profile.id === "cpu" ? "cores" : "threads"} on average`;
}
