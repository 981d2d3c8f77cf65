// One profile's events, decoded from what EventData.java wrote, and their sums for a selection.

import { EVERYTHING, SIDE } from "./selection.js";

/**
 * @typedef {import("./selection.js").Selection} Selection
 * @typedef {{name: string, value: number, count: number, parts: Map<string, Sum>}} Sum
 */

/** Stands for the value of an event that lacks a label. */
export const NO_VALUE = "(none)";

export class Events {
  /** @type {Map<number, {first: number, end: number, total: number}>} by thread */
  spans = new Map();
  /** @type {string[] | undefined} */
  #largestLabels;

  /**
   * @param {import("./data.js").Profile} profile
   * @param {import("./data.js").Columns} columns
   */
  constructor(profile, columns) {
    this.profile = profile;
    /** By key: the value that each set of labels has. */
    this.labels = new Map(
      Object.entries(profile.content.labels).map(([key, { names, ofSets }]) => [
        key,
        ofSets.map((it) => names[it] || NO_VALUE),
      ]),
    );
    this.setCount = [...this.labels.values()][0]?.length ?? 1;
    this.tips = new Int32Array(columns.tips);
    this.sets = new Int32Array(columns.sets);
    this.requests = "requests" in columns ? new Uint8Array(columns.requests) : null;
    this.values = columns.values;
    this.counts = "counts" in columns ? columns.counts : null;
    this.isTimed = "steps" in columns;
    this.starts = columns.steps;
    this.lengths = columns.lengths;
    /** A level's events are its changes. */
    this.isLevel = profile.shape === "LEVEL";
    this.total = 0;
    const { threads, firstStarts } = columns;
    const { values, starts } = this;
    for (let first = 0, end = 0; first < threads.length; first = end) {
      let total = 0;
      while (end < threads.length && threads[end] === threads[first]) total += values[end++];
      if (this.isTimed) {
        starts[first] = firstStarts[this.spans.size];
        for (let at = first + 1; at < end; at++) starts[at] += starts[at - 1];
      }
      this.spans.set(threads[first], { first, end, total });
      this.total += total;
    }
  }

  /**
   * The parts of a selection that this kind knows nothing of, and so does not follow.
   * @param {Selection} selection
   */
  ignored({ range, where, request, tips }) {
    return [
      ...where.map(([key]) => key).filter((key) => key !== SIDE && !this.labels.has(key)),
      ...(range && !this.isTimed ? ["range"] : []),
      ...(request && !this.requests ? ["request"] : []),
      ...(tips && !this.profile.hasStacks ? ["transforms"] : []),
    ];
  }

  /**
   * Visits each selected event, with the part of it that lies in the range.
   * @param {Selection} selection
   * @param {(event: number, part: number, thread: number) => void} visit
   */
  forEach({ threads, range, where, request, tips: keptTips }, visit) {
    const { sets, tips, starts, lengths } = this;
    const keptSets = new Uint8Array(this.setCount).map((_, set) =>
      Number(where.every(([key, value]) => (this.labels.get(key)?.[set] ?? value) === value)),
    );
    const kept = this.profile.hasStacks ? keptTips : null;
    const requests = request > 0 ? this.requests : null;
    const isRanged = range !== null && this.isTimed;
    const from = range === null || this.isLevel ? -Infinity : range.from;
    const to = range === null ? Infinity : range.to;
    for (const thread of threads ?? this.spans.keys()) {
      const { first, end } = this.spans.get(thread) ?? { first: 0, end: 0 };
      for (let event = first; event < end; event++) {
        if (keptSets[sets[event]] === 0 || (kept !== null && kept[tips[event]] === 0)) continue;
        if (requests !== null && requests[event] !== request) continue;
        const part = isRanged ? partWithin(starts[event], lengths[event], from, to) : 1;
        if (part > 0) visit(event, part, thread);
      }
    }
  }

  /** @param {Selection} selection */
  totalOf(selection) {
    let total = 0;
    this.forEach(selection, (event, part) => {
      total += part * this.values[event];
    });
    return total;
  }

  /**
   * @param {Selection} selection
   * @param {import("./sums.js").Sums} sums
   */
  sumInto(selection, sums) {
    const { tips, values, counts } = this;
    const byTip = sums.values.fill(0);
    const countsByTip = sums.counts.fill(0);
    this.forEach(selection, (event, part) => {
      byTip[tips[event]] += part * values[event];
      if (counts) countsByTip[tips[event]] += part * counts[event];
    });
    sums.addUp();
  }

  /**
   * By the values of one label, and each of those by the values of another.
   * @param {string} key
   * @param {Selection} selection
   */
  sumBy(key, selection, innerKey = "") {
    const [values, counts] = [new Float64Array(this.setCount), new Float64Array(this.setCount)];
    this.forEach(selection, (event, part) => {
      values[this.sets[event]] += part * this.values[event];
      counts[this.sets[event]] += part * (this.counts?.[event] ?? 0);
    });
    /** @type {Map<string, Sum>} */
    const sums = new Map();
    values.forEach((value, set) => {
      if (value <= 0 && counts[set] <= 0) return;
      let into = sums;
      for (const each of [key, innerKey]) {
        const name = this.labelOf(each, set);
        const sum = into.get(name) ?? { name, value: 0, count: 0, parts: new Map() };
        sum.value += value;
        sum.count += counts[set];
        into.set(name, sum);
        into = sum.parts;
      }
    });
    return sums;
  }

  /**
   * @param {string} key
   * @param {number} set
   */
  labelOf(key, set) {
    return this.labels.get(key)?.[set] ?? NO_VALUE;
  }

  /** The values of its own label in all threads, from start to end. */
  largestLabels() {
    this.#largestLabels ??= largestFirst(this.sumBy(this.profile.ownKey, EVERYTHING)).map(
      ({ name }) => name,
    );
    return this.#largestLabels.filter((name) => name !== NO_VALUE);
  }
}

/** @param {Map<string, Sum>} sums */
export function largestFirst(sums) {
  return [...sums.values()].sort((a, b) => b.value - a.value);
}

/**
 * The same rule as Events.java's.
 * @param {number} start
 * @param {number} length
 * @param {number} from
 * @param {number} to
 */
export function partWithin(start, length, from, to) {
  if (length === 0) return start >= from && start < to ? 1 : 0;
  return (Math.min(start + length, to) - Math.max(start, from)) / length;
}
