// For a comparison: each node's total on both sides, and what to make of the difference.

import { amount } from "./dom.js";
import { ROOT } from "./profile.js";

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
  #sides;
  #before;
  #after;

  /**
   * @param {import("./profile.js").Profile} profile
   * @param {import("./profile.js").Sides} sides
   */
  constructor(profile, sides) {
    this.#sides = sides;
    this.#before = new Float64Array(profile.size);
    this.#after = new Float64Array(profile.size);
  }

  /**
   * Sums both sides, in the view's own arrays. The view must then be filtered again.
   * @param {import("./view.js").View} view
   * @param {number[][]} choices
   */
  filter(view, choices) {
    view.sum([...choices, this.#sides.before]);
    this.#before.set(view.total);
    view.sum([...choices, this.#sides.after]);
    this.#after.set(view.total);
  }

  /** @param {number} node */
  colourOf(node) {
    const [before, after] = [this.#before[node], this.#after[node]];
    if (before === after || this.#isNoise(node)) return "same";
    const isStrong = Math.abs(after - before) >= STRONG_CHANGE * Math.max(before, after);
    return (after > before ? "grew" : "shrank") + (isStrong ? "-much" : "");
  }

  /**
   * Returns the change as a share of the earlier total, as the table of changes has it.
   * @param {number} node
   */
  share(node) {
    const change = this.#after[node] - this.#before[node];
    const whole = this.#before[ROOT];
    if (whole === 0) return "new";
    const sign = change > 0 ? "+" : change < 0 ? "-" : "";
    const mark = this.#isNoise(node) ? "~" : "";
    return `${mark}${sign}${((100 * Math.abs(change)) / whole).toFixed(1)}%`;
  }

  /** @param {number} node */
  describe(node) {
    const range = `${amount(this.#before[node])} before, ${amount(this.#after[node])} after`;
    const remark = this.#isNoise(node) ? ", within sampling noise" : "";
    return `${range}: ${this.share(node)} of the earlier total${remark}`;
  }

  /**
   * The same rule as Diff.java's.
   * @param {number} node
   */
  #isNoise(node) {
    const { beforeWeight, afterWeight, deviations } = this.#sides;
    const [before, after] = [this.#before[node], this.#after[node]];
    const noise = deviations * Math.sqrt(beforeWeight * before + afterWeight * after);
    return noise > 0 && Math.abs(after - before) <= noise;
  }
}
