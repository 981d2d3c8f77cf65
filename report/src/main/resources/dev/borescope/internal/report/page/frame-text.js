// Describes one frame: for the tooltip, and in one line for keyboards and screen readers.

import { element, swatch } from "./dom.js";
import { amount, percent } from "./numbers.js";
import { ROOT } from "./stacks.js";

/** @typedef {import("./view.js").View} View */

/**
 * @param {View} view
 * @param {number} node
 */
export function frameLine(view, node) {
  const { tree, comparison, isInverted } = view;
  const { name } = view.methodOf(node);
  if (comparison) return `${name}: ${comparison.describe(comparison.sidesOf(node))}`;
  const total = ofTotal(view, tree.totalOf(node));
  return isInverted
    ? `${name}: ${total}`
    : `${name}: ${total} in total, ${ofTotal(view, tree.selfOf(node))} self`;
}

/**
 * @param {View} view
 * @param {number} node
 */
export function frameDetails(view, node) {
  const { tree, zoom, comparison, isInverted } = view;
  const { name, file } = view.methodOf(node);
  const total = tree.totalOf(node);
  const isInZoom = zoom !== ROOT && tree.depthOf(node) > tree.depthOf(zoom);
  const ofZoom = isInZoom ? `, ${percent(total, tree.totalOf(zoom))} of the zoomed frame` : "";
  const what =
    !isInverted || node === ROOT ? "Total" : tree.depthOf(node) === 1 ? "Self" : "By this way";
  const lines = [
    element("p", "", element("b", "", name), " ", element("small", "", file)),
    ...(comparison ? [element("p", "", comparison.describe(comparison.sidesOf(node)))] : []),
    element("p", "", `${what} ${ofTotal(view, total)}${ofZoom}`),
  ];
  if (node === ROOT) return lines;
  if (!isInverted) lines.push(element("p", "", `Self ${ofTotal(view, tree.selfOf(node))}`));
  return comparison ? lines : [...lines, ...kindLines(view, node)];
}

/**
 * @param {View} view
 * @param {number} value
 */
function ofTotal(view, value) {
  return `${percent(value, view.total)} (${amount(value)})`;
}

/**
 * @param {View} view
 * @param {number} node
 */
function kindLines({ code, tree }, node) {
  const mix = tree
    .kindsOf(node)
    .map((value, kind) => ({ ...code.kinds[kind], value }))
    .filter(({ value }) => value > 0)
    .sort((a, b) => b.value - a.value);
  return mix.map(({ id, label, value }) => {
    const share = mix.length > 1 ? `, ${percent(value, tree.totalOf(node))}` : "";
    return element("p", "", swatch(id), element("small", "", label + share));
  });
}
