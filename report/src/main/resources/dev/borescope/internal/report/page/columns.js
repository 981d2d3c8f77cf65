// The usual columns of a table.

import { element } from "./dom.js";
import { amount, percent } from "./numbers.js";

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number} value NaN if it has none
 * @param {string | ((value: number) => string)} unit a name from Kind.Unit, or how to write it
 * @param {string} [hint]
 * @returns {import("./table.js").Column<Row>}
 */
export function figure(title, value, unit, hint) {
  const write = typeof unit === "string" ? (/** @type {number} */ it) => amount(it, unit) : unit;
  return {
    title,
    hint,
    value: (row) => (Number.isFinite(value(row)) ? value(row) : -Number.MAX_VALUE),
    cell: (row) => (Number.isFinite(value(row)) ? write(value(row)) : "-"),
  };
}

/**
 * An amount, with its share of a whole and a bar.
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number} value
 * @param {number} whole
 * @param {string} unit
 * @param {string} [hint]
 * @returns {import("./table.js").Column<Row>}
 */
export function share(title, value, whole, unit, hint) {
  return {
    title,
    hint,
    value,
    cell: (row) => [
      percent(value(row), whole),
      " ",
      element("small", "", amount(value(row), unit)),
    ],
    bar: (row) => value(row) / whole,
  };
}

/**
 * A growth or a loss, in its colour.
 * @param {number} change
 * @param {string} text
 * @param {boolean} isNoise
 */
export function changeCell(change, text, isNoise = false) {
  return element("span", isNoise || change === 0 ? "noise" : change > 0 ? "grew" : "shrank", text);
}
