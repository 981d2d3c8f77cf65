// The timeline's rows for the whole process: its CPU, its memory, and its pauses and safepoints.

import { byId, element } from "./dom.js";
import { counted, duration, rounded, size } from "./numbers.js";
import { pausedIn, stopsIn } from "./pauses.js";
import { overlaps } from "./selection.js";
import { Track } from "./tracks.js";

const PIXELS = 20;
/** For a log of collections, which has nothing else to show. */
const TALL_PIXELS = 72;

/**
 * @typedef {import("./selection.js").Range} Range
 * @typedef {{from: number, to: number, value: number, last: number}} Reading a level from one time to the next
 * @typedef {{label: string, colour: string, isFilled: boolean, readings: Reading[]}} Line
 * @typedef {object} Row
 * @property {string} id
 * @property {string} name
 * @property {(track: Track, height: number) => void} draw
 * @property {(range: Range | null) => string} figure
 * @property {(near: Range) => string[]} notes
 */

export class JvmTracks {
  /** @type {{id: string, label: string}[]} */
  legend = [];
  #rows;
  #height;

  /** @param {import("./recording.js").Recording} recording */
  constructor(recording) {
    const { gauges } = recording;
    this.#height = recording.hasStacks ? PIXELS : TALL_PIXELS;
    const cpu = lines(gauges, [["cpuNanos", "CPU", "bar-cpu", true]]);
    const heap = lines(gauges, [
      ["heapBytes", "heap", "heap", true],
      ["heapAfterGcBytes", "heap after GC", "text", false],
    ]);
    const memory = [...heap, ...lines(gauges, [["residentBytes", "resident", "resident", false]])];
    const threads = recording.data.findings.some(({ type }) => type === "threads")
      ? lines(gauges, [["threads", "threads", "resident", true]])
      : [];
    const rows = [
      levelRow("cpu", "Process CPU", cpu, (it) => counted(rounded(it), "core"), true),
      levelRow("memory", "Process memory", memory, size, false),
      levelRow("thread-count", "Threads alive", threads, (it) => counted(it, "thread"), false),
      recording.hasStops ? stopsRow(recording) : undefined,
    ].filter((it) => it !== undefined);
    this.legend = memory.map(({ colour, label }) => ({ id: colour, label }));
    const stops = stopsIn(recording, null);
    if (stops.some((it) => it.isCollection)) this.legend.push({ id: "pause", label: "GC" });
    if (stops.some((it) => !it.isCollection))
      this.legend.push({ id: "safepoint", label: "safepoint" });
    this.#rows = rows.map((row) => {
      const [figure, canvas] = [element("small", ""), element("canvas", "")];
      canvas.id = `${row.id}-track`;
      const head = element(
        "div",
        recording.hasStacks ? "head figured" : "head two-lines",
        element("span", "", row.name),
        figure,
      );
      head.title = "Of the whole process: it follows only the range";
      byId("jvm", HTMLElement).append(element("div", "track", head, canvas));
      return { row, figure, canvas };
    });
  }

  /**
   * @param {Range} shown
   * @param {number} width
   */
  draw(shown, width) {
    for (const { row, canvas } of this.#rows)
      row.draw(new Track(canvas, width, this.#height, shown), this.#height);
  }

  /** @param {Range | null} range */
  showFigures(range) {
    for (const { row, figure } of this.#rows) figure.textContent = row.figure(range);
  }

  /**
   * @param {EventTarget} target
   * @param {Range} near
   */
  notesAt(target, near) {
    return this.#rows.find(({ canvas }) => canvas === target)?.row.notes(near) ?? [];
  }
}

/**
 * The gauges that were read. That of CPU time only grows, and its rate is drawn.
 * @param {Record<string, import("./data.js").Columns>} gauges
 * @param {[id: string, label: string, colour: string, isFilled: boolean][]} wanted
 * @returns {Line[]}
 */
function lines(gauges, wanted) {
  return wanted
    .map(([id, label, colour, isFilled]) => {
      const { files, times, values } = gauges[id];
      const readings = [];
      for (let at = 1; at < times.length; at++) {
        const [from, to] = [times[at - 1], times[at]];
        if (files[at] !== files[at - 1] || to === from) continue;
        const rate = (values[at] - values[at - 1]) / (to - from);
        readings.push(
          id === "cpuNanos"
            ? { from, to, value: rate, last: rate }
            : { from, to, value: values[at - 1], last: values[at] },
        );
      }
      return { label, colour, isFilled, readings };
    })
    .filter(({ readings }) => readings.length > 0);
}

/**
 * @param {string} id
 * @param {string} name
 * @param {Line[]} all the first has the row's figure
 * @param {(value: number) => string} write
 * @param {boolean} isRate
 * @returns {Row | undefined}
 */
function levelRow(id, name, all, write, isRate) {
  if (all.length === 0) return undefined;
  /** @param {Reading[]} readings */
  const peakOf = (readings) =>
    readings.reduce((most, { value, last }) => Math.max(most, value, last), 0);
  /** @type {(line: Line, range: Range | null) => Reading[]} */
  const within = ({ readings }, range) =>
    readings.filter(({ from, to }) => overlaps(range, from, to - from));
  const peak = Math.max(...all.map(({ readings }) => peakOf(readings)));
  return {
    id,
    name,
    draw(track, height) {
      for (const line of all) track.level(line, peak, height);
    },
    figure(range) {
      const readings = within(all[0], range);
      if (readings.length === 0) return "no reading";
      if (!isRate) return `${id === "memory" ? all[0].label : ""} ≤ ${write(peakOf(readings))}`;
      const spans = readings.map(
        ({ from, to }) => Math.min(to, range?.to ?? to) - Math.max(from, range?.from ?? from),
      );
      const sum = readings.reduce((total, { value }, at) => total + value * spans[at], 0);
      return `${write(sum / spans.reduce((a, b) => a + b))} on average`;
    },
    notes: (near) =>
      all.flatMap((line) =>
        within(line, near)
          .slice(0, 1)
          .map(({ value }) => `${line.label}: ${write(value)}`),
      ),
  };
}

/**
 * @param {import("./recording.js").Recording} recording
 * @returns {Row}
 */
function stopsRow(recording) {
  return {
    id: "pauses",
    name: "JVM pauses",
    draw: (track, height) => track.stops(stopsIn(recording, null), height),
    figure: (range) => `${duration(pausedIn(stopsIn(recording, range), range))} in all`,
    notes(near) {
      const [stop] = stopsIn(recording, near).sort((a, b) => b.paused - a.paused);
      if (stop === undefined) return [];
      const what = `${stop.name}: ${counted(stop.count, "pause")}, ${duration(stop.paused)}`;
      return stop.heapBytes > 0 ? [what, `The heap then held ${size(stop.heapBytes)}`] : [what];
    },
  };
}
