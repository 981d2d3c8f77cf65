// Describes one frame: beside the pointer, and in the status line for keyboards and screen readers.

import { amount, byId, element, percent, swatch } from "./dom.js";
import { NONE, ROOT } from "./profile.js";

const POINTER_GAP = 14;

/**
 * @param {import("./view.js").View} view
 * @param {number} node
 */
export function describeNode(view, node) {
  const { name } = view.profile.methodOf(node);
  if (view.comparison) return `${name}: ${view.comparison.describe(node)}`;
  return `${name}: ${timeOf(view, view.total[node])} in total, ${timeOf(view, view.self[node])} self`;
}

/**
 * @param {import("./view.js").View} view
 * @param {number} node none hides the tooltip
 * @param {MouseEvent} event
 */
export function showTooltip(view, node, event) {
  const tooltip = byId("tooltip", HTMLElement);
  tooltip.hidden = node === NONE;
  if (node === NONE) return;
  const { name, file } = view.profile.methodOf(node);
  const total = view.total[node];
  const isInZoom = view.zoom !== ROOT && node > view.zoom;
  const ofZoom = isInZoom ? `, ${percent(total, view.total[view.zoom])} of the zoomed frame` : "";
  tooltip.replaceChildren(
    element("p", "", element("b", "", name), " ", element("small", "", file)),
    ...(view.comparison ? [element("p", "", view.comparison.describe(node))] : []),
    element("p", "", `Total ${timeOf(view, total)}${ofZoom}`),
    ...(node === ROOT
      ? []
      : [element("p", "", `Self ${timeOf(view, view.self[node])}`), ...kindsOf(view, node)]),
  );
  const { offsetWidth, offsetHeight } = tooltip;
  const right = document.documentElement.clientWidth - offsetWidth - POINTER_GAP;
  const below = event.clientY + POINTER_GAP;
  const top = below + offsetHeight > innerHeight ? below - 2 * POINTER_GAP - offsetHeight : below;
  tooltip.style.left = `${Math.max(0, Math.min(event.clientX + POINTER_GAP, right))}px`;
  tooltip.style.top = `${top}px`;
}

export function hideTooltip() {
  byId("tooltip", HTMLElement).hidden = true;
}

/**
 * @param {import("./view.js").View} view
 * @param {number} value
 */
function timeOf(view, value) {
  return `${percent(value, view.total[ROOT])} (${amount(value)})`;
}

/**
 * @param {import("./view.js").View} view
 * @param {number} node
 */
function kindsOf({ profile, isFiltered, comparison }, node) {
  if (comparison) return [];
  const mix = profile.mixedKinds.get(node);
  return (mix ?? [{ kind: profile.kind[node], thousandths: 1000 }]).map(({ kind, thousandths }) => {
    const { id, label } = profile.kinds[kind];
    const scope = isFiltered ? " over all threads" : "";
    const share = mix ? `, ${percent(thousandths || 0.1, 1000)}${scope}` : "";
    return element("p", "", swatch(id), element("small", "", label + share));
  });
}
