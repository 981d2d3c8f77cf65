// A note beside the pointer.

import { byId } from "./dom.js";

const POINTER_GAP = 14;

/**
 * @param {Node[]} content none hides it
 * @param {MouseEvent} event
 */
export function showTooltip(content, event) {
  const tooltip = byId("tooltip", HTMLElement);
  tooltip.hidden = content.length === 0;
  tooltip.replaceChildren(...content);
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
