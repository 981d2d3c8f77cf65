// The timeline: the range of time on show, the tracks above the threads', and the pointer on them.

import { address, changeTest } from "./address.js";
import { binEvents, statesOf } from "./bins.js";
import { byId, element, followSize, swatch } from "./dom.js";
import { JvmTracks } from "./jvm-tracks.js";
import { Lanes } from "./lanes.js";
import { amount, counted, duration, moment, rounded } from "./numbers.js";
import { rangeText, readRange, select } from "./selection.js";
import { onClick, theme } from "./shell.js";
import { NONE } from "./stacks.js";
import { hideTooltip, showTooltip } from "./tooltip.js";
import { titleOf } from "./totals.js";
import { COLUMN_PIXELS, Track } from "./tracks.js";

const AXIS_PIXELS = 16;
const OVERVIEW_PIXELS = 34;
const DRAG_PIXELS = 3;
const LEAST_SHOWN_NANOS = 10_000;
/** A log that has only the JVM's uptime starts less than this after 1970. */
const UNDATED_MILLIS = 1e11;

/** @typedef {import("./selection.js").Range} Range */

export class Timeline {
  #axis = byId("axis", HTMLCanvasElement);
  #scroller = byId("tracks", HTMLElement);
  /** @type {{x: number, time: number, call: number} | null} */
  #drag = null;
  #hasPicture = changeTest();
  #hasThreads = changeTest();
  #hasKind = changeTest();
  #times;
  #scene;
  #calls;
  #jvm;
  #lanes;
  #wall;

  /**
   * @param {import("./data.js").Times} times
   * @param {import("./scene.js").Scene} scene
   */
  constructor(times, scene) {
    const { recording } = scene;
    this.#times = times;
    this.#scene = scene;
    this.#calls = recording.calls;
    this.#wall = recording.profiles.find(
      ({ profile, isTimed }) => profile.id === "wall" && isTimed,
    );
    this.#jvm = new JvmTracks(recording);
    this.#lanes = new Lanes(scene, this.#wall, () => this.#draw());
    byId("timeline", HTMLElement).hidden = false;
    byId("timeline", HTMLElement).classList.toggle("bare", !recording.hasStacks);
    byId("overview-track", HTMLElement).hidden = recording.groups.length === 0;
    byId("tall", HTMLElement).hidden = recording.groups.length === 0;
    this.#listen();
  }

  /** The range that fills the width. */
  get shown() {
    return this.#clamped(readRange("shown") ?? { from: 0, to: this.#times.nanos });
  }

  render() {
    const { events, selection } = this.#scene;
    const isTall = address.has("tall");
    byId("timeline", HTMLElement).classList.toggle("tall", isTall);
    byId("tall", HTMLElement).textContent = isTall ? "Shorter" : "Taller";
    if (this.#hasKind(events)) this.#fillLegend(events);
    const hadFocus = this.#scroller.contains(document.activeElement);
    this.#drawIfChanged();
    if (this.#hasThreads(String(selection.threads)) && !hadFocus) {
      if (selection.threads) this.#lanes.revealSelected();
      else this.#scroller.scrollTop = 0;
    }
    byId("overview-name", HTMLElement).textContent =
      `${titleOf(events.profile)}, ${selection.threads ? "selected" : "all"} threads`;
    byId("overview-scale", HTMLElement).textContent = this.#figure();
    this.#jvm.showFigures(selection.range);
    this.#showRange(selection.range);
  }

  /** Fills the width with the selected range, or if it does already, with the whole recording. */
  toggleZoom() {
    const { range } = this.#scene.selection;
    address.go({ shown: range && !this.#isShown(range) ? rangeText(range) : null });
  }

  /** The range is only a band over the picture, so selecting one costs no drawing. */
  #drawIfChanged() {
    const { events, selection, view } = this.#scene;
    const rest = JSON.stringify([
      selection.threads,
      selection.where,
      selection.request,
      address.entries("shown", "pool", "transform"),
    ]);
    if (this.#hasPicture(events, rest, view.foundTips, theme(), this.#axis.clientWidth))
      this.#draw();
  }

  #draw() {
    const { events, selection, view } = this.#scene;
    const { shown } = this;
    const { scrollTop } = this.#scroller;
    const width = this.#axis.clientWidth;
    new Track(this.#axis, width, AXIS_PIXELS, shown).axis(AXIS_PIXELS);
    const bins = binEvents(
      events,
      { ...selection, range: shown },
      Math.ceil(width / COLUMN_PIXELS),
      view.foundTips,
    );
    new Track(byId("overview", HTMLCanvasElement), width, OVERVIEW_PIXELS, shown).columns(
      bins,
      bins.peak,
      1,
      OVERVIEW_PIXELS - 2,
    );
    this.#jvm.draw(shown, width);
    this.#lanes.draw(shown, width);
    // New rows have no height until they are drawn, and the window must not move for that.
    this.#scroller.scrollTop = scrollTop;
  }

  /** Of the selection. A rate's peak would mislead, since it depends on how few samples a column has. */
  #figure() {
    const { events, selection, view, recording } = this.#scene;
    const { profile } = events;
    if (!events.isTimed) return "this profile has no times";
    if (events.isLevel) return `${amount(view.total)} at the end`;
    const { from, to } = selection.range ?? { from: 0, to: this.#times.nanos };
    const nanos = recording.data.slowRequests?.[selection.request - 1]?.nanos ?? Infinity;
    const mean =
      view.total /
      Math.max(1, Math.min(Math.min(to, this.#times.nanos) - Math.max(from, 0), nanos));
    if (profile.unit === "NANOS")
      return `${counted(rounded(mean), profile.id === "cpu" ? "core" : "thread")} on average`;
    return `${profile.unit === "COUNT" ? rounded(1e9 * mean).toLocaleString("en") : amount(1e9 * mean)} a second on average`;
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
    zoom.textContent = zoomsIn ? "Zoom to range" : isWhole ? "Drag to select" : "Show all time";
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
      ...this.#jvm.legend,
    ];
    byId("time-legend", HTMLElement).replaceChildren(
      ...items.map(({ id, label }) => element("li", "", swatch(id), label)),
    );
  }

  /** @param {MouseEvent} event */
  #timeAt({ clientX }) {
    const { left, width } = this.#axis.getBoundingClientRect();
    const { from, to } = this.shown;
    return Math.round(from + (to - from) * Math.max(0, Math.min(1, (clientX - left) / width)));
  }

  /** How far from a thin thing the pointer may be, in nanoseconds. */
  get #slack() {
    return (2 * (this.shown.to - this.shown.from)) / this.#axis.clientWidth;
  }

  /** @param {MouseEvent} event */
  #dragged(event) {
    const drag = this.#drag;
    if (drag === null || Math.abs(event.clientX - drag.x) < DRAG_PIXELS) return null;
    const time = this.#timeAt(event);
    return { from: Math.min(time, drag.time), to: Math.max(time, drag.time) };
  }

  #listen() {
    const tracks = this.#scroller;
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
      const change =
        range || drag.call === NONE
          ? { range }
          : { threads: [threads[drag.call]], range: { from, to: from + lengths[drag.call] } };
      select(this.#scene.selection, change);
    });
    tracks.addEventListener("pointercancel", () => {
      this.#drag = null;
    });
    tracks.addEventListener("pointerleave", hideTooltip);
    onClick("zoom-time", () => this.toggleZoom());
    onClick("tall", () => address.toggle("tall"));
    onClick("clear", () => tracks.scrollTo(0, 0));
    followSize(this.#axis, () => this.#drawIfChanged());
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
      ...this.#jvm.notesAt(event.target, { from: time - this.#slack, to: time + this.#slack }),
    ];
    const when = element(
      "small",
      "",
      moment(time),
      this.#times.startMillis < UNDATED_MILLIS ? "" : `, ${this.#clockAt(time)}`,
    );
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
}
