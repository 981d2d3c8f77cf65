// One request along its own time: its SQL, calls, queueing and locks, what each of its threads was
// doing, and the pauses that stopped them.

import { address } from "./address.js";
import { stateColour } from "./bins.js";
import { figure } from "./columns.js";
import { element, swatch } from "./dom.js";
import { NO_VALUE, partWithin } from "./events.js";
import { duration } from "./numbers.js";
import { stopsIn } from "./pauses.js";
import { EVERYTHING, WHERE } from "./selection.js";

/**
 * @typedef {{from: number, to: number, value: number, colour: string, text: string}} Bar
 * @typedef {{name: string, sort: string, count: number, bars: Bar[], lead: import("./address.js").Changes}} Step
 */

/** A kind, and the part of a request's time that it has. */
const WAITS = [
  ["queue", "queueing"],
  ["sql", "sql"],
  ["io", "downstream"],
  ["locks", "locks"],
];
const MOST_BARS = 400;

/**
 * @param {import("./data.js").SlowRequest} request the one that is selected
 * @param {import("./scene.js").Scene} scene
 * @returns {import("./table.js").Content<Step>}
 */
export function waterfall(request, scene) {
  const { start, nanos } = request;
  /** @param {Bar} bar */
  const draw = ({ from, to, value, colour, text }) => {
    const [left, right] = [from, to].map((time) =>
      Math.max(0, Math.min(1, (time - start) / (nanos || 1))),
    );
    const bar = swatch(colour);
    bar.style.left = `${100 * left}%`;
    bar.style.width = `${100 * (right - left)}%`;
    bar.style.opacity = String(Math.max(0.3, Math.min(1, value / (to - from || value))));
    bar.title = `${text}: ${duration(value)}, from ${duration(Math.max(0, from - start))}`;
    return bar;
  };
  /** @param {Step} step */
  const cell = ({ bars }) => [
    element(
      "div",
      "bars",
      ...[...bars]
        .sort((a, b) => b.value - a.value)
        .slice(0, MOST_BARS)
        .map(draw),
    ),
  ];
  const title = `0 to ${duration(nanos)}`;
  return {
    columns: [
      {
        title: "Step",
        value: (it) => it.name,
        cell: (it) => [element("small", "", it.sort), " ", it.name],
      },
      figure("Calls", (it) => it.count || Number.NaN, "COUNT"),
      figure("Time", (it) => it.bars.reduce((sum, { value }) => sum + value, 0), "NANOS"),
      {
        title,
        value: (it) => it.bars.reduce((first, { from }) => Math.min(first, from), Infinity),
        cell,
      },
    ],
    rows: stepsOf(request, scene),
    order: title,
    caption: "The whole request. A pale bar spans repeated calls.",
    choose: ({ lead }) =>
      address.go({ ...address.without(WHERE, "threads", "zoom"), view: null, ...lead }),
  };
}

/**
 * @param {import("./data.js").SlowRequest} request
 * @param {import("./scene.js").Scene} scene
 */
function stepsOf({ start, nanos }, { recording, selection }) {
  const own = { ...EVERYTHING, request: selection.request };
  /** @type {Map<string, Step>} */
  const steps = new Map();
  /** @type {(sort: string, name: string, lead: Step["lead"], count: number, bar: Bar) => void} */
  const add = (sort, name, lead, count, bar) => {
    const step = steps.get(`${sort} ${name}`) ?? { sort, name, lead, count: 0, bars: [] };
    step.count += count;
    step.bars.push(bar);
    steps.set(`${sort} ${name}`, step);
  };
  /** @type {Map<number, string>} by thread: its states tell more than its CPU samples */
  const activities = new Map();
  for (const [id, part] of [...WAITS, ["wall", ""], ["cpu", ""]]) {
    const events = recording.kind(id);
    if (!events?.requests) continue;
    const { ownKey } = events.profile;
    events.forEach(own, (event, _, thread) => {
      const [time, length] = [events.starts[event], events.lengths[event]];
      const label = events.labelOf(ownKey, events.sets[event]);
      // A thread's state may outlast the request, and a CPU sample stands for the time before it.
      const value =
        events.values[event] *
        (part || length === 0 ? 1 : Math.max(0, partWithin(time, length, start, start + nanos)));
      const span = { from: length > 0 || part ? time : time - value, to: time + length, value };
      if (part) {
        add(
          id === "io" ? "I/O" : id === "sql" ? "SQL" : ownKey,
          label,
          { kind: id, [WHERE + ownKey]: label },
          events.counts?.[event] ?? 0,
          { ...span, colour: `part-${part}`, text: label },
        );
      } else if ((activities.get(thread) ?? id) === id) {
        activities.set(thread, id);
        const text = label === NO_VALUE ? "running" : label;
        add("thread", recording.data.threads[thread], { kind: id, threads: thread }, 0, {
          ...span,
          colour: stateColour(text).replace("idle", "part-other"),
          text,
        });
      }
    });
  }
  for (const { name, from, to, paused, count } of stopsIn(recording, {
    from: start,
    to: start + nanos,
  })) {
    const value = paused * partWithin(from, to - from, start, start + nanos);
    add(
      "pause",
      name,
      { view: "pauses", range: `${start / 1e9}_${(start + nanos) / 1e9}` },
      count,
      { from, to, value, colour: "pause", text: name },
    );
  }
  return [...steps.values()];
}
