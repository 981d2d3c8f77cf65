// The tree as rows that open and close, from the zoomed node down.

import { changeTest } from "./address.js";
import { byId, element, swatch } from "./dom.js";
import { shareCell } from "./numbers.js";
import { NONE, ROOT } from "./stacks.js";

const CHILDREN_SHOWN = 50;
const INDENT_PIXELS = 11;
/** Opening a row goes on down while one callee has this much of it, for this many levels. */
const MAIN_PART = 0.5;
const LEVELS_OPENED = 100;

export class CallTree {
  element = byId("tree-panel", HTMLElement);
  #hasMoved = changeTest();
  #grid = byId("tree", HTMLElement);
  /** @type {Map<number, number>} for each open node, how many children it shows */
  #open = new Map();
  /** @type {number[]} */
  #shown = [];
  #cursor = NONE;
  #view;
  #onZoom;

  /**
   * @param {import("./view.js").View} view
   * @param {(node: number) => void} onZoom
   */
  constructor(view, onZoom) {
    this.#view = view;
    this.#onZoom = onZoom;
    this.#grid.addEventListener("keydown", (event) => {
      if (!event.altKey && this.#onKey(event.key)) event.preventDefault();
    });
  }

  /** The row that the keys are on, or NONE. */
  get cursor() {
    return this.element.hidden ? NONE : this.#cursor;
  }

  /** Starts again if the view's zoom or tree has changed, and opens the way to what is sought. */
  render() {
    const view = this.#view;
    const { tree, zoom, found, picked } = view;
    const hasMoved = this.#hasMoved(tree, zoom, found, picked);
    if (hasMoved) {
      this.#open.clear();
      this.#openDown(zoom, view.isInverted ? 1 : LEVELS_OPENED);
      const sought =
        zoom !== ROOT ? null : (found ?? (picked === NONE ? null : view.code.framesOf(picked)));
      this.#cursor = view.nodesWith(sought)[0] ?? zoom;
      for (let node = this.#cursor; node !== zoom; node = tree.parentOf(node)) {
        const place = this.#childrenOf(tree.parentOf(node)).indexOf(node);
        this.#open.set(tree.parentOf(node), Math.max(CHILDREN_SHOWN, place + 1));
      }
    }
    this.#fill();
    if (hasMoved)
      document.getElementById(`branch-${this.#cursor}`)?.scrollIntoView({ block: "center" });
  }

  #fill() {
    const rows = [];
    this.#shown = [];
    /** @type {(number | HTMLElement)[]} */
    const waiting = [this.#view.zoom];
    for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
      if (typeof next !== "number") {
        rows.push(next);
        continue;
      }
      this.#shown.push(next);
      rows.push(this.#row(next));
      const limit = this.#open.get(next) ?? 0;
      const children = limit > 0 ? this.#childrenOf(next) : [];
      if (children.length > limit) waiting.push(this.#moreRow(next, children.length - limit));
      waiting.push(...children.slice(0, limit).reverse());
    }
    byId("branches", HTMLElement).replaceChildren(...rows);
    this.#grid.setAttribute("aria-activedescendant", `branch-${this.#cursor}`);
  }

  /** @param {number} node */
  #childrenOf(node) {
    const { tree } = this.#view;
    return [...tree.childrenOf(node)].sort((a, b) => tree.totalOf(b) - tree.totalOf(a));
  }

  /** @param {number} top */
  #openDown(top, levels = LEVELS_OPENED) {
    const { tree, zoom } = this.#view;
    for (let node = top, level = 0; level < levels; level++) {
      this.#open.set(node, CHILDREN_SHOWN);
      const [widest] = this.#childrenOf(node);
      if (widest === undefined) return;
      if (node !== zoom && tree.totalOf(widest) < MAIN_PART * tree.totalOf(node)) return;
      node = widest;
    }
  }

  /** @param {number} node */
  #toggle(node) {
    if (!this.#open.delete(node)) this.#openDown(node);
    this.#cursor = node;
    this.#fill();
  }

  /** @param {number} node */
  #row(node) {
    const view = this.#view;
    const { tree, total, comparison } = view;
    const isLeaf = tree.childrenOf(node).length === 0;
    const isOpen = this.#open.has(node);
    const arrow = element("span", "arrow", isLeaf ? "" : isOpen ? "▾" : "▸");
    const text = element(view.isHighlighted(node) ? "mark" : "span", "", view.methodOf(node).name);
    const remark = element("small", "", comparison?.share(comparison.sidesOf(node)) ?? "");
    const name = this.#nameCell(node, 0, arrow, swatch(view.colourOf(node)), text, remark);
    const cells = [shareCell(tree.totalOf(node), total), shareCell(tree.selfOf(node), total), name];
    const row = element("tr", node === this.#cursor ? "branch selected" : "branch", ...cells);
    row.id = `branch-${node}`;
    row.ariaLevel = String(1 + tree.depthOf(node) - tree.depthOf(view.zoom));
    row.ariaExpanded = isLeaf ? null : String(isOpen);
    row.addEventListener("click", ({ detail }) =>
      detail > 1 ? this.#onZoom(node) : this.#toggle(node),
    );
    return row;
  }

  /**
   * @param {number} parent
   * @param {number} count
   */
  #moreRow(parent, count) {
    const name = this.#nameCell(parent, 1, element("small", "", `${count} more`));
    const row = element("tr", "branch", element("td", ""), element("td", ""), name);
    row.addEventListener("click", () => this.#showMore(parent));
    return row;
  }

  /** @param {number} node */
  #showMore(node) {
    this.#open.set(node, (this.#open.get(node) ?? 0) + 4 * CHILDREN_SHOWN);
    this.#fill();
  }

  /**
   * @param {number} node
   * @param {number} below
   * @param {...Node} content
   */
  #nameCell(node, below, ...content) {
    const { tree, zoom } = this.#view;
    const cell = element("td", "name", ...content);
    cell.style.paddingLeft = `${INDENT_PIXELS * (tree.depthOf(node) - tree.depthOf(zoom) + below)}px`;
    return cell;
  }

  /**
   * @param {string} key
   * @returns {boolean} whether the key was ours
   */
  #onKey(key) {
    const { tree, zoom } = this.#view;
    const node = this.#cursor;
    const at = this.#shown.indexOf(node);
    const isOpen = this.#open.has(node) && tree.childrenOf(node).length > 0;
    if (key === "Enter") {
      this.#onZoom(node);
    } else if (key === "+") {
      this.#showMore(node === zoom ? node : tree.parentOf(node));
    } else if (isOpen ? key === "ArrowLeft" : key === "ArrowRight") {
      this.#toggle(node);
    } else {
      /** @type {Record<string, number | undefined>} */
      const targets = {
        ArrowUp: this.#shown[at - 1] ?? node,
        ArrowDown: this.#shown[at + 1] ?? node,
        ArrowRight: this.#shown[at + 1],
        ArrowLeft: node === zoom ? node : tree.parentOf(node),
        Home: zoom,
        End: this.#shown.at(-1),
      };
      const target = targets[key];
      if (target === undefined) return false;
      this.#cursor = target;
      this.#fill();
    }
    document.getElementById(`branch-${this.#cursor}`)?.scrollIntoView({ block: "nearest" });
    return true;
  }
}
