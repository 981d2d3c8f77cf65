// The frame that every page has: its title, theme and keys, the side column, and the tabs of views.

import { address } from "./address.js";
import { copy } from "./clipboard.js";
import { button, byId, element, forgetColours, keyed, refill } from "./dom.js";
import { hideTooltip } from "./tooltip.js";

/**
 * @typedef {object} Panel one view
 * @property {string} id its name in the address
 * @property {string} title
 * @property {HTMLElement} element
 * @property {() => void} render
 * @property {boolean} [isDisabled]
 *
 * @typedef {[key: string, does: string, act?: () => void]} Key
 */

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** Differs whenever canvases need new colours. */
export function theme() {
  return address.get("theme") || (prefersDark.matches ? "dark" : "light");
}

/**
 * Draws the page, now and whenever the address changes.
 * @param {string} title
 * @param {Key[]} ownKeys
 * @param {() => void} render
 * @param {() => void} chooseOpening amends an address that has no view yet
 */
export function start(title, ownKeys, render, chooseOpening) {
  document.title = byId("title", HTMLElement).textContent = title;
  const dialog = byId("keys", HTMLDialogElement);
  /** @type {Key[]} */
  const keys = [
    ["Tab", "reaches every control"],
    ["← ↑ ↓ →", "move in a graph, a tree, a table or a row of tabs"],
    ["Enter", "zooms to a frame, or chooses a row"],
    ["/", "searches", () => byId("search", HTMLInputElement).select()],
    ...ownKeys,
    ["s", "shows or hides the diagnosis", () => address.toggle("wide")],
    ["?", "lists the keys", () => dialog.showModal()],
  ];
  fillTerms(
    byId("key-list", HTMLElement),
    keys.map(([key, does]) => [key, does]),
  );
  document.addEventListener("keydown", (event) => dialog.open || onKey(event, keys));
  dialog.addEventListener("click", () => dialog.close());
  onClick("show-keys", () => dialog.showModal());
  onClick("toggle-side", () => address.toggle("wide"));
  onClick("copy-link", () => copy(location.href));
  onClick("theme", () => address.go({ theme: theme() === "dark" ? "light" : "dark" }));

  const renderAll = () => {
    const { dataset } = document.documentElement;
    if (dataset.theme !== theme()) forgetColours();
    dataset.theme = theme();
    byId("side", HTMLElement).hidden = address.has("wide");
    byId("toggle-side", HTMLElement).ariaExpanded = String(!address.has("wide"));
    hideTooltip();
    render();
  };
  prefersDark.addEventListener("change", renderAll);
  if (address.isEmpty) chooseOpening();
  address.follow(renderAll);
  document.body.ariaBusy = "false";
}

/**
 * @param {string} id
 * @param {() => void} act
 */
export function onClick(id, act) {
  byId(id, HTMLElement).addEventListener("click", act);
}

/**
 * @param {KeyboardEvent} event
 * @param {Key[]} keys
 */
function onKey(event, keys) {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  const isTyped = target instanceof HTMLInputElement && target.type !== "checkbox";
  if (event.defaultPrevented || ctrlKey || metaKey || altKey || isTyped) return;
  const act = keys.find(([own]) => own === key)?.[2];
  if (act) event.preventDefault();
  act?.();
}

/**
 * @param {HTMLElement} list
 * @param {[string, string][]} terms
 */
export function fillTerms(list, terms) {
  list.replaceChildren(
    ...terms.flatMap(([term, text]) => [element("dt", "", term), element("dd", "", text)]),
  );
}

/**
 * @param {string} id
 * @param {string[]} texts
 */
export function fillList(id, texts) {
  byId(id, HTMLElement).replaceChildren(...texts.map((text) => element("li", "", text)));
}

/**
 * A row of tabs is one stop for Tab, and arrows move along it.
 * @param {HTMLElement} row
 * @param {HTMLButtonElement[]} tabs
 */
export function fillTabs(row, tabs) {
  const usable = tabs.filter((tab) => !tab.disabled);
  usable.forEach((tab, at) => {
    tab.tabIndex = tab.ariaPressed === "true" ? 0 : -1;
    tab.addEventListener("keydown", ({ key, altKey }) => {
      const step = altKey ? 0 : key === "ArrowRight" ? 1 : key === "ArrowLeft" ? -1 : 0;
      if (step !== 0) usable.at((at + step) % usable.length)?.focus();
    });
  });
  refill(row, tabs);
}

/**
 * Shows the tabs of some views, and one of those views.
 * @param {Panel[]} panels
 * @param {Panel} shown
 */
export function showPanel(panels, shown) {
  const tabs = panels.map((panel) => {
    const tab = keyed(
      `view-${panel.id}`,
      button("", () => address.go({ view: panel.id }), panel.title),
    );
    tab.ariaPressed = String(panel === shown);
    tab.disabled = panel.isDisabled ?? false;
    return tab;
  });
  fillTabs(byId("views", HTMLElement), tabs);
  const place = byId("panel", HTMLElement);
  if (!place.contains(shown.element)) place.append(shown.element);
  const hadFocus = place.contains(document.activeElement);
  for (const panel of place.querySelectorAll(":scope > .panel")) {
    if (panel instanceof HTMLElement) panel.hidden = panel !== shown.element;
  }
  shown.render();
  // A row that has led to another view must not leave the keyboard in the hidden one.
  if (hadFocus && !document.activeElement?.checkVisibility()) {
    const first = shown.element.querySelector("[tabindex='0']");
    if (first instanceof HTMLElement) first.focus({ preventScroll: true });
  }
}
