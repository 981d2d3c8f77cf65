// The times at which the JVM stopped the application: pauses for collections, and other safepoints.

import { address } from "./address.js";
import { figure } from "./columns.js";
import { partWithin } from "./events.js";
import { counted, duration, moment, percent } from "./numbers.js";
import { overlaps, rangeText, shownAround } from "./selection.js";

/**
 * @typedef {import("./recording.js").Recording} Recording
 * @typedef {import("./selection.js").Range} Range
 * @typedef {object} Stop one, or several that came too quickly to be told apart
 * @property {string} name
 * @property {boolean} isCollection
 * @property {number} from
 * @property {number} to
 * @property {number} count
 * @property {number} paused
 * @property {number} heapBytes zero if unknown
 */

/** @type {WeakMap<Recording, Stop[]>} */
const known = new WeakMap();

/**
 * In order of time. A collection's own safepoint is left out, or its time would count twice.
 * @param {Recording} recording
 * @param {Range | null} range
 */
export function stopsIn(recording, range) {
  let all = known.get(recording);
  if (all === undefined) {
    const { pauses, safepoints, data } = recording;
    const collections = stopsOf(pauses, data.timeline?.pauseNames ?? [], true);
    let next = 0;
    const others = stopsOf(safepoints, data.timeline?.safepointNames ?? [], false).filter(
      ({ from, to }) => {
        while (next < collections.length && collections[next].to < from) next++;
        return !(collections[next]?.from <= to);
      },
    );
    all = [...collections, ...others].sort((a, b) => a.from - b.from);
    known.set(recording, all);
  }
  return all.filter(({ from, to }) => overlaps(range, from, to - from));
}

/**
 * @param {import("./data.js").Columns} columns
 * @param {string[]} texts
 * @param {boolean} isCollection
 * @returns {Stop[]}
 */
function stopsOf({ starts, lengths, counts, paused, names, heapBytes }, texts, isCollection) {
  return Array.from(starts ?? [], (from, at) => ({
    name: texts[names[at]],
    isCollection,
    from,
    to: from + lengths[at],
    count: counts[at],
    paused: paused[at],
    heapBytes: heapBytes?.[at] ?? 0,
  })).sort((a, b) => a.from - b.from);
}

/**
 * @param {Stop[]} stops
 * @param {Range | null} range
 */
export function pausedIn(stops, range) {
  return stops.reduce(
    (sum, { from, to, paused }) =>
      sum + paused * (range ? Math.max(0, partWithin(from, to - from, range.from, range.to)) : 1),
    0,
  );
}

/**
 * @param {Recording} recording
 * @param {Range | null} range
 */
export function stopsText(recording, range) {
  const stops = stopsIn(recording, range);
  const elapsed = range ? range.to - range.from : (recording.data.timeline?.nanos ?? 0);
  const paused = pausedIn(stops, range);
  const count = counted(
    stops.reduce((sum, it) => sum + it.count, 0),
    "pause",
  );
  return `${count} of ${duration(paused)} in all, ${percent(paused, elapsed)} of ${range ? "the selected " : ""}${duration(elapsed)}`;
}

/**
 * @param {import("./scene.js").Scene} scene
 * @returns {import("./table.js").Content<Stop>}
 */
export function pausesTable({ recording, selection }) {
  const rows = stopsIn(recording, selection.range);
  /** @param {Stop} stop */
  const rangeOf = ({ from, to }) => rangeText({ from, to: Math.max(to, from + 1) });
  /** @param {Stop} stop */
  const isChosen = (stop) => rangeOf(stop) === address.get("range");
  /** @type {import("./table.js").Column<Stop>[]} */
  const columns = [
    { title: "Pause", value: (it) => it.name },
    figure("At", (it) => it.from, moment),
  ];
  if (rows.some(({ count }) => count > 1))
    columns.push(figure("Pauses", (it) => it.count, "COUNT"));
  if (rows.some(({ heapBytes }) => heapBytes > 0))
    columns.push(figure("Heap after", (it) => it.heapBytes || Number.NaN, "BYTES"));
  const longest = rows.reduce((most, { paused }) => Math.max(most, paused), 0);
  columns.push({
    ...figure("Stopped for", (it) => it.paused, "NANOS"),
    bar: (it) => it.paused / longest,
  });
  return {
    columns,
    rows,
    order: "-Stopped for",
    caption: `${stopsText(recording, selection.range)}. They stop every thread, so they follow only the range`,
    isChosen,
    choose: (it) =>
      address.go({
        call: null,
        range: isChosen(it) ? null : rangeOf(it),
        shown: isChosen(it)
          ? null
          : shownAround({ start: it.from - 10 * (it.to - it.from), nanos: 21 * (it.to - it.from) }),
      }),
  };
}
