// The views of the stacks, which share one zoom and one row of tools: graph, tree, methods, lines.

import { address } from "./address.js";
import { CallTree } from "./call-tree.js";
import { CHANGES } from "./change.js";
import { OWNERS } from "./code.js";
import { byId } from "./dom.js";
import { FlamePanel } from "./flame-panel.js";
import { frameDetails, frameLine } from "./frame-text.js";
import { linesTable, methodsTable } from "./method-tables.js";
import { amount, percent } from "./numbers.js";
import { onClick } from "./shell.js";
import { NONE, ROOT } from "./stacks.js";
import { tablePanel } from "./table.js";

const SWITCHES = ["fold", "inverted", "tiers", "before"];

export class StackPanels {
  #scene;
  #flame;
  #tree;

  /**
   * @param {import("./scene.js").Scene} scene
   * @param {import("./leads.js").Leads} leads
   */
  constructor(scene, leads) {
    const { view, recording } = scene;
    this.#scene = scene;
    const choose = (/** @type {number} */ node) => this.#zoomTo(node);
    this.#flame = new FlamePanel(view, {
      line: (node) => (node === NONE ? this.#hint() : frameLine(view, node)),
      details: (node) => frameDetails(view, node),
      choose,
    });
    this.#tree = new CallTree(view, choose);
    /** @type {import("./shell.js").Panel[]} */
    this.panels = [
      {
        id: "flame",
        title: "Flame graph",
        element: this.#flame.element,
        render: () => this.#renderFlame(),
      },
      {
        id: "tree",
        title: "Call tree",
        element: this.#tree.element,
        render: () => this.#tree.render(),
      },
      tablePanel("methods", "Methods", () => methodsTable(scene, leads)),
      ...(recording.code.frameLines.some((line) => line > 0)
        ? [tablePanel("lines", "Lines", () => linesTable(scene, leads))]
        : []),
    ];
    for (const key of SWITCHES) onClick(key, () => this.toggle(key));
    onClick("reset", () => address.go({ zoom: null }));
    byId("before-tool", HTMLElement).hidden = !recording.data.diff;
    byId("tiers-tool", HTMLElement).hidden = !!recording.data.diff;
  }

  /** The method that a key acts on: that under the pointer or the keys, or else the picked one. */
  get target() {
    const { view } = this.#scene;
    const node = Math.max(this.#flame.cursor, this.#tree.cursor);
    return node > ROOT && node !== view.zoom ? view.tree.methodOf(node) : view.picked;
  }

  /** @param {string} key one of the switches */
  toggle(key) {
    address.go({
      [key]: !address.has(key),
      ...(key === "fold" || key === "inverted" ? { zoom: null } : {}),
    });
  }

  /** @param {1 | -1} step */
  zoomToMatch(step) {
    const node = this.#flame.nextMatch(step);
    if (node !== undefined) this.#zoomTo(node);
  }

  renderTools() {
    const { view, isFiltered } = this.#scene;
    for (const key of SWITCHES) byId(key, HTMLInputElement).checked = address.has(key);
    byId("reset", HTMLElement).hidden = view.zoom === ROOT;
    const found = view.foundAmount();
    const none = address.has("fold")
      ? "No match among the unfolded frames"
      : "No match in these stacks";
    const share = `Matched ${percent(found, view.total)} of the ${isFiltered ? "selection" : "total"} (${amount(found)})`;
    byId("matched", HTMLOutputElement).value = !view.found ? "" : found > 0 ? share : none;
  }

  #renderFlame() {
    const { comparison, showsKinds, code } = this.#scene.view;
    const seen = new Set(code.frameKinds);
    const kinds = showsKinds
      ? code.kinds.filter((_, kind) => seen.has(kind))
      : [4, 3, 2, 0].map((origin) => OWNERS[origin]);
    this.#flame.showLegend(comparison ? CHANGES : kinds);
    this.#flame.render();
  }

  /** @param {number} node */
  #zoomTo(node) {
    const { view } = this.#scene;
    address.go({
      zoom: view.pathTo(node),
      method: node === ROOT ? null : view.methodOf(node).key,
      line: null,
    });
  }

  #hint() {
    const { view, events } = this.#scene;
    if (view.total <= 0) return events.total > 0 ? "Nothing is in the selection." : "No samples.";
    const order = view.isInverted ? "each method's callers are below it" : "callers are above";
    return `Width is ${events.profile.width}, ${amount(view.total)} in all, and ${order}. Click a frame to zoom.`;
  }
}
