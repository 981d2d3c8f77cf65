// Writes numbers as Text.java does.

import { element } from "./dom.js";

let unitOfAmounts = "NANOS";

/** @param {string} unit a name from Kind.Unit */
export function setUnit(unit) {
  unitOfAmounts = unit;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  const value = whole === 0 ? 0 : (100 * part) / whole;
  return value > 0 && value < 0.05 ? "<0.1%" : `${value.toFixed(1)}%`;
}

/** @param {number} value */
export function amount(value, unit = unitOfAmounts) {
  if (unit === "NANOS") return duration(value);
  return unit === "BYTES" ? size(value) : Math.round(value).toLocaleString("en");
}

/** @param {number} bytes */
export function size(bytes) {
  const units = ["B", "kB", "MB", "GB", "TB", "PB"];
  const near = Number(bytes.toPrecision(3));
  const power = Math.min(Math.floor(Math.log10(Math.max(1, near)) / 3), units.length - 1);
  return `${Number((near / 1000 ** power).toPrecision(3))} ${units[power]}`;
}

/** @param {number} nanos */
export function duration(nanos) {
  if (nanos >= 100e9) return `${Math.round(nanos / 1e9).toLocaleString("en")} s`;
  if (nanos === 0) return "0 ms";
  const power = [1000, 999.5e3, 999.5e6].filter((least) => nanos >= least).length;
  return `${Number((nanos / 1000 ** power).toPrecision(3))} ${["ns", "us", "ms", "s"][power]}`;
}

/**
 * @param {number} number
 * @param {string} noun whose plural ends in s
 */
export function counted(number, noun) {
  return `${number.toLocaleString("en", { maximumFractionDigits: 6 })} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * To two digits, as for a rate.
 * @param {number} number
 */
export function rounded(number) {
  return number >= 10 ? Math.round(number) : Number(number.toPrecision(2));
}

/**
 * A time on the timeline.
 * @param {number} nanos
 */
export function moment(nanos) {
  return `${(nanos / 1e9).toFixed(3)} s`;
}

/**
 * @param {number} change
 * @param {(size: number) => string} write
 */
export function signed(change, write) {
  return (change > 0 ? "+" : change < 0 ? "-" : "") + write(Math.abs(change));
}

/**
 * A table's cell with a share, an amount and a bar.
 * @param {number} value
 * @param {number} whole
 */
export function shareCell(value, whole) {
  const cell = element(
    "td",
    "share",
    percent(value, whole),
    " ",
    element("small", "", amount(value)),
  );
  cell.style.setProperty("--share", `${(100 * value) / (whole || 1)}%`);
  return cell;
}
