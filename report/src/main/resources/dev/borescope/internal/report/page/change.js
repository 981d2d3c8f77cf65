// For a comparison: each node's total on both sides, and what to make of the difference.

import { amount } from "./numbers.js";
import { ROOT } from "./stacks.js";
import { Sums } from "./sums.js";

/** A frame that grew or shrank by this part of its larger side has the strong colour. */
const STRONG_CHANGE = 0.3;

/** The colours, in the legend's order. */
export const CHANGES = [
  { id: "grew-much", label: "grew much, or is new" },
  { id: "grew", label: "grew" },
  { id: "same", label: "the same, or within noise" },
  { id: "shrank", label: "shrank" },
  { id: "shrank-much", label: "shrank much, or is gone" },
];

export class Comparison {
  #view;
  #noise;

  /**
   * @param {import("./view.js").View} view
   * @param {import("./data.js").Noise} noise
   */
  constructor(view, noise) {
    this.#view = view;
    this.#noise = noise;
    this.before = new Sums(view.stacks);
    this.after = new Sums(view.stacks);
  }

  /**
   * @param {import("./events.js").Events} events whose labels are the sides
   * @param {import("./events.js").Selection} selection
   */
  filter(events, selection) {
    for (const side of /** @type {const} */ (["before", "after"])) {
      events.sumInto({ ...selection, label: events.labelNames.indexOf(side) }, this[side]);
    }
  }

  /** @param {number} node */
  colourOf(node) {
    const { before, after, isNoise } = this.#sidesOf(node);
    if (before === after || isNoise) return "same";
    const isStrong = Math.abs(after - before) >= STRONG_CHANGE * Math.max(before, after);
    return (after > before ? "grew" : "shrank") + (isStrong ? "-much" : "");
  }

  /**
   * Returns the change as a share of the earlier total, as the table of changes has it.
   * @param {number} node
   */
  share(node) {
    const { before, after, isNoise } = this.#sidesOf(node);
    const whole = this.before.total[ROOT];
    if (whole === 0) return "new";
    const sign = after > before ? "+" : after < before ? "-" : "";
    return `${isNoise ? "~" : ""}${sign}${((100 * Math.abs(after - before)) / whole).toFixed(1)}%`;
  }

  /** @param {number} node */
  describe(node) {
    const { before, after, isNoise } = this.#sidesOf(node);
    const remark = isNoise ? ", within sampling noise" : "";
    return `${amount(before)} before, ${amount(after)} after: ${this.share(node)} of the earlier total${remark}`;
  }

  /**
   * Noise is by the same rule as Diff.java's.
   * @param {number} node
   */
  #sidesOf(node) {
    const { beforeWeight, afterWeight, deviations } = this.#noise;
    const before = this.#view.tree.totalOf(node, this.before);
    const after = this.#view.tree.totalOf(node, this.after);
    const noise = deviations * Math.sqrt(beforeWeight * before + afterWeight * after);
    return { before, after, isNoise: noise > 0 && Math.abs(after - before) <= noise };
  }
}
