// The views of the stacks that share one zoom and one search: graph, call tree and tables.

import { CallTree } from "./call-tree.js";
import { CHANGES } from "./change.js";
import { byId, element, swatch } from "./dom.js";
import { FlamePanel } from "./flame-panel.js";
import { frameDetails, frameLine } from "./frame-text.js";
import { MethodTable } from "./method-table.js";
import { amount, percent } from "./numbers.js";
import { SideTables } from "./side-tables.js";
import { NONE, ROOT } from "./stacks.js";
import { findMethods } from "./view.js";

const PANELS = ["flame", "tree", "calls"];

export class StackViews {
  searchBox = byId("search", HTMLInputElement);
  #invertBox = byId("invert", HTMLInputElement);
  #matchedLine = byId("matched", HTMLOutputElement);
  #panel = PANELS[0];
  #view;
  #state;
  #onHighlight;
  #tree;
  #table;
  #sides;

  /**
   * @param {import("./view.js").View} view
   * @param {{events: import("./events.js").Events, selection: import("./events.js").Selection}} state
   * @param {(label: number) => void} onLabel
   * @param {() => void} onHighlight
   */
  constructor(view, state, onLabel, onHighlight) {
    this.#view = view;
    this.#state = state;
    this.#onHighlight = onHighlight;
    const onZoom = (/** @type {number} */ node) => this.zoomTo(node);
    const onMethod = (/** @type {number} */ method) => this.selectMethod(method);
    this.flame = new FlamePanel(view, {
      line: (node) => (node === NONE ? this.#hint() : frameLine(view, node)),
      details: (node) => frameDetails(view, node),
      onZoom,
    });
    this.#tree = new CallTree(view, onZoom);
    this.#table = new MethodTable(view, onMethod);
    this.#sides = new SideTables(view, onMethod, onLabel);

    this.searchBox.addEventListener("input", () => this.search());
    this.#invertBox.addEventListener("change", () => this.invert(this.#invertBox.checked));
    byId("reset", HTMLElement).addEventListener("click", () => this.zoomTo(ROOT));
    for (const panel of PANELS) {
      byId(`show-${panel}`, HTMLElement).addEventListener("click", () => this.showPanel(panel));
    }
    const seen = new Set(view.stacks.frameKinds);
    const kinds = view.comparison ? CHANGES : view.stacks.kinds.filter((_, kind) => seen.has(kind));
    for (const { id, label } of [...kinds, { id: "match", label: "match" }]) {
      byId("legend", HTMLElement).append(element("li", "", swatch(id), label));
    }
  }

  /** After the sums have changed. */
  refresh() {
    this.#view.refresh();
    this.flame.showTree();
    this.#followZoom();
  }

  /** @param {string} chosen */
  showPanel(chosen) {
    this.#panel = chosen;
    for (const panel of PANELS) {
      byId(`${panel}-panel`, HTMLElement).hidden = panel !== chosen;
      byId(`show-${panel}`, HTMLElement).ariaPressed = String(panel === chosen);
    }
    if (chosen === "flame") this.flame.showZoom();
    if (chosen === "tree") this.#tree.reset();
  }

  /** @param {boolean} isInverted */
  invert(isInverted) {
    this.#invertBox.checked = isInverted;
    this.#view.invert(isInverted);
    this.flame.showTree();
    this.#followZoom();
  }

  /** @param {number} node */
  zoomTo(node) {
    this.#view.zoom = node;
    this.flame.showZoom();
    this.#followZoom();
  }

  /** @param {1 | -1} step */
  zoomToMatch(step) {
    const matches = this.#view.matches();
    if (matches.length === 0) return;
    const current = matches.indexOf(this.#view.zoom);
    const next = current === NONE ? 0 : (current + step + matches.length) % matches.length;
    this.zoomTo(matches[next]);
    this.#matchedLine.value += `; at place ${next + 1} of ${matches.length.toLocaleString("en")}`;
  }

  search() {
    const query = this.searchBox.value.trim();
    let isValid = true;
    try {
      this.#table.found = query === "" ? null : findMethods(this.#view.stacks, query);
    } catch {
      this.#table.found = null;
      isValid = false;
    }
    this.selectMethod(NONE);
    if (!isValid) this.#matchedLine.value = "Not a valid regular expression";
  }

  /** @param {number} method */
  selectMethod(method) {
    const view = this.#view;
    this.#table.selected = method;
    view.highlight(
      method === NONE ? this.#table.found : view.stacks.methods.map((_, at) => at === method),
    );
    this.flame.showMatches();
    if (this.#panel === "tree") this.#tree.render();
    this.#table.render();
    this.#showMatched();
    this.#onHighlight();
  }

  #followZoom() {
    byId("reset", HTMLButtonElement).disabled = this.#view.zoom === ROOT;
    if (this.#panel === "tree") this.#tree.reset();
    this.#table.recount();
    this.#table.render();
    this.#sides.render(this.#state.events, this.#state.selection);
    this.#showMatched();
  }

  #showMatched() {
    const view = this.#view;
    const matched = view.highlighted ? view.matched() : NONE;
    const { threads, range, label } = this.#state.selection;
    const whole = threads || range || label !== NONE ? "the selection" : "the total";
    const what = view.stacks.methods[this.#table.selected]?.name.concat(":") ?? "Matched";
    const found = `${what} ${percent(matched, view.total)} of ${whole} (${amount(Math.max(matched, 0))})`;
    this.#matchedLine.value = matched === NONE ? "" : matched === 0 ? "No match" : found;
  }

  #hint() {
    const { total, isInverted, comparison } = this.#view;
    const { events } = this.#state;
    if (total <= 0) return events.total > 0 ? "Nothing is in the selection." : "No samples.";
    const order = isInverted ? "each method's callers are below it" : "callers are above";
    const gone = comparison ? " What is gone has a width only under “before”." : "";
    return `Width is ${events.profile.width}, ${amount(total)} in all, and ${order}. Click a frame to zoom.${gone}`;
  }
}
