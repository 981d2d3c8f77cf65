// For a comparison: the amounts on both sides, and what to make of a difference.

import { changeCell, figure } from "./columns.js";
import { amount, signed } from "./numbers.js";
import { onSide } from "./selection.js";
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

/** @typedef {{before: number, after: number}} Sides */

export class Comparison {
  #view;
  #noise;
  #unit;

  /**
   * @param {import("./view.js").View} view
   * @param {import("./data.js").Noise} noise
   * @param {import("./events.js").Events} events
   * @param {import("./selection.js").Selection} selection
   */
  constructor(view, noise, events, selection) {
    this.#view = view;
    this.#noise = noise;
    this.#unit = events.profile.unit;
    this.before = new Sums(view.stacks);
    this.after = new Sums(view.stacks);
    events.sumInto(onSide(selection, "before"), this.before);
    events.sumInto(onSide(selection, "after"), this.after);
  }

  /** @param {number} node */
  sidesOf(node) {
    const { tree } = this.#view;
    return { before: tree.totalOf(node, this.before), after: tree.totalOf(node, this.after) };
  }

  /** @param {number} node */
  colourOf(node) {
    const { before, after } = this.sidesOf(node);
    if (before === after || this.#isNoise({ before, after })) return "same";
    const isStrong = Math.abs(after - before) >= STRONG_CHANGE * Math.max(before, after);
    return (after > before ? "grew" : "shrank") + (isStrong ? "-much" : "");
  }

  /**
   * The change as a share of the earlier total.
   * @param {Sides} sides
   */
  share(sides) {
    const whole = this.before.total[ROOT];
    if (whole === 0) return "new";
    const text = signed(sides.after - sides.before, (it) => `${((100 * it) / whole).toFixed(1)}%`);
    return this.#isNoise(sides) ? `~${text}` : text;
  }

  /** @param {Sides} sides */
  describe(sides) {
    const remark = this.#isNoise(sides) ? ", within sampling noise" : "";
    const of = this.before.total[ROOT] === 0 ? "" : " of the earlier total";
    return `${amount(sides.before)} before, ${amount(sides.after)} after: ${this.share(sides)}${of}${remark}`;
  }

  /**
   * Before, after and the change. Sorted by change, what is beyond noise comes first.
   * @template Row
   * @param {(row: Row) => Sides} sidesOf
   * @param {string} [of] the start of each title
   * @returns {import("./table.js").Column<Row>[]}
   */
  columns(sidesOf, of) {
    /** @type {(word: string) => string} */
    const titled = (word) => (of ? `${of} ${word.toLowerCase()}` : word);
    /** @type {(row: Row) => number} */
    const changeOf = (row) => sidesOf(row).after - sidesOf(row).before;
    return [
      figure(titled("Before"), (row) => sidesOf(row).before, this.#unit),
      figure(titled("After"), (row) => sidesOf(row).after, this.#unit),
      {
        title: titled("Change"),
        hint: "As a share of the earlier total. The largest beyond noise come first",
        value: (row) =>
          this.#isNoise(sidesOf(row))
            ? -1 / (1 + Math.abs(changeOf(row)))
            : Math.abs(changeOf(row)) || -1,
        cell: (row) => [
          changeCell(changeOf(row), this.share(sidesOf(row)), this.#isNoise(sidesOf(row))),
        ],
      },
    ];
  }

  /**
   * By the same rule as Diff.java's.
   * @param {Sides} sides
   */
  #isNoise({ before, after }) {
    const { beforeWeight, afterWeight, deviations } = this.#noise;
    const noise = deviations * Math.sqrt(beforeWeight * before + afterWeight * after);
    return noise > 0 && Math.abs(after - before) <= noise;
  }
}
