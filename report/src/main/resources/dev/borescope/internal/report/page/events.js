// One profile's events, decoded from what EventData.java wrote, and their sums for a selection.

import { NONE } from "./stacks.js";

/**
 * @typedef {{from: number, to: number}} Range
 * @typedef {object} Selection
 * @property {number[] | null} threads null for all
 * @property {Range | null} range
 * @property {number} label a state or class of the profile on show, or NONE
 */

export class Events {
  /** @type {Map<number, {first: number, end: number}>} */
  spans = new Map();
  /** @type {string[] | undefined} */
  #largestLabels;

  /**
   * @param {import("./data.js").Profile} profile
   * @param {import("./data.js").Columns} columns
   */
  constructor(profile, columns) {
    this.profile = profile;
    this.labelNames = profile.content.labels;
    this.tips = new Int32Array(columns.tips);
    this.labels = new Int32Array(columns.labels);
    this.by = new Int32Array(columns.by ?? 0);
    this.values = columns.values;
    this.counts = "counts" in columns ? columns.counts : null;
    this.isTimed = "steps" in columns;
    this.starts = columns.steps;
    this.lengths = columns.lengths;
    /** A level's events are its changes. */
    this.isLevel = profile.shape === "LEVEL";
    this.total = 0;
    const { threads, firstStarts } = columns;
    for (let first = 0, end = 0; first < threads.length; first = end) {
      while (end < threads.length && threads[end] === threads[first])
        this.total += this.values[end++];
      if (this.isTimed) {
        this.starts[first] = firstStarts[this.spans.size];
        for (let at = first + 1; at < end; at++) this.starts[at] += this.starts[at - 1];
      }
      this.spans.set(threads[first], { first, end });
    }
  }

  /**
   * Visits each selected event, with the part of it that lies in the range.
   * @param {Selection} selection
   * @param {(event: number, part: number) => void} visit
   */
  forEach({ threads, range, label }, visit) {
    const { labels, starts, lengths } = this;
    const isRanged = range !== null && this.isTimed;
    const from = range === null || this.isLevel ? -Infinity : range.from;
    const to = range === null ? Infinity : range.to;
    for (const thread of threads ?? this.spans.keys()) {
      const { first, end } = this.spans.get(thread) ?? { first: 0, end: 0 };
      for (let event = first; event < end; event++) {
        if (label !== NONE && labels[event] !== label) continue;
        const part = isRanged ? partWithin(starts[event], lengths[event], from, to) : 1;
        if (part > 0) visit(event, part);
      }
    }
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
   * The states or classes of the selected events with wanted stacks, the largest first.
   * @param {Selection} selection its own label is ignored
   * @param {(tip: number) => boolean} isWanted
   */
  byLabel(selection, isWanted) {
    return this.#sumBy(this.labelNames, this.labels, { ...selection, label: NONE }, isWanted);
  }

  /** In all threads, from start to end. */
  largestLabels() {
    const all = { threads: null, range: null, label: NONE };
    this.#largestLabels ??= this.byLabel(all, () => true).map(({ name }) => name);
    return this.#largestLabels;
  }

  /**
   * The same for the label that the user asked to sum by.
   * @param {Selection} selection
   * @param {(tip: number) => boolean} isWanted
   */
  byKey(selection, isWanted) {
    return this.#sumBy(this.profile.content.by, this.by, selection, isWanted);
  }

  /**
   * @param {string[]} names
   * @param {Int32Array} nameOfEvent
   * @param {Selection} selection
   * @param {(tip: number) => boolean} isWanted
   */
  #sumBy(names, nameOfEvent, selection, isWanted) {
    const sums = names.map((name, label) => ({ label, name, value: 0, count: 0 }));
    if (!sums.some(({ name }) => name !== "")) return [];
    this.forEach(selection, (event, part) => {
      if (!isWanted(this.tips[event])) return;
      const sum = sums[nameOfEvent[event]];
      sum.value += part * this.values[event];
      sum.count += part * (this.counts?.[event] ?? 0);
    });
    return sums.filter(({ name, value }) => name && value > 0).sort((a, b) => b.value - a.value);
  }

  /** @param {number} thread */
  totalOf(thread) {
    const { first, end } = this.spans.get(thread) ?? { first: 0, end: 0 };
    let total = 0;
    for (let event = first; event < end; event++) total += this.values[event];
    return total;
  }
}

/**
 * The same rule as Events.java's.
 * @param {number} start
 * @param {number} length
 * @param {number} from
 * @param {number} to
 */
function partWithin(start, length, from, to) {
  if (length === 0) return start >= from && start < to ? 1 : 0;
  return (Math.min(start + length, to) - Math.max(start, from)) / length;
}
