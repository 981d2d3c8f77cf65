// A flame graph with its pointer, keys and status line.

import { address, changeTest } from "./address.js";
import { byId, element, followSize, swatch } from "./dom.js";
import { Flame } from "./flame.js";
import { theme } from "./shell.js";
import { NONE, ROOT } from "./stacks.js";
import { hideTooltip, showTooltip } from "./tooltip.js";

const ROWS_BELOW = 8;

/**
 * @typedef {object} FlameOwner
 * @property {(node: number) => string} line describes a node, or for NONE, the graph
 * @property {(node: number) => Node[]} details
 * @property {(node: number) => void} choose
 */

export class FlamePanel {
  element = byId("flame-panel", HTMLElement);
  #status = byId("status", HTMLElement);
  #hasMoved = changeTest();
  #hasMatches = changeTest();
  #hasLook = changeTest();
  /** @type {number[]} */
  #matches = [];
  #flame;
  #view;
  #owner;

  /**
   * @param {import("./view.js").View} view
   * @param {FlameOwner} owner
   */
  constructor(view, owner) {
    this.#flame = new Flame(view);
    this.#view = view;
    this.#owner = owner;
    this.#listen();
  }

  /** The node under the pointer or the keys, or NONE. */
  get cursor() {
    return this.element.hidden ? NONE : this.#flame.cursor;
  }

  /** @param {{id: string, label: string}[]} colours */
  showLegend(colours) {
    const all = this.#view.found ? [...colours, { id: "match", label: "match" }] : colours;
    byId("legend", HTMLElement).replaceChildren(
      ...all.map(({ id, label }) => element("li", "", swatch(id), label)),
    );
  }

  /** Scrolls to what has changed: the widest match, the picked method or the zoom. */
  render() {
    const view = this.#view;
    const { tree, zoom, found, picked } = view;
    const flame = this.#flame;
    const hasMatches = this.#hasMatches(tree, found);
    if (hasMatches) {
      this.#matches = view.nodesWith(found);
      flame.mark(this.#matches);
    }
    const hasMoved = this.#hasMoved(tree, zoom, picked, address.get("line"));
    if (hasMoved) flame.cursor = zoom === ROOT ? NONE : zoom;
    if (this.#hasLook(theme(), view.showsKinds) || hasMoved || hasMatches) flame.layOut();
    if (hasMoved) {
      const isElsewhere = picked !== NONE && zoom === ROOT;
      const frames = isElsewhere ? view.code.framesOf(picked, Number(address.get("line"))) : null;
      flame.reveal(view.nodesWith(frames)[0] ?? zoom, ROWS_BELOW);
    }
    if (hasMatches && zoom === ROOT && this.#matches.length > 0)
      flame.reveal(this.#matches[0], ROWS_BELOW);
    flame.draw();
    this.#describe();
  }

  /**
   * The match after or before the zoomed node.
   * @param {1 | -1} step
   */
  nextMatch(step) {
    const matches = this.#view.nodesWith(this.#view.found);
    const current = matches.indexOf(this.#view.zoom);
    return matches.at(current === NONE ? 0 : (current + step) % matches.length);
  }

  /** @param {number} node */
  #moveCursor(node) {
    this.#flame.cursor = node;
    this.#flame.draw();
    this.#describe();
  }

  #describe() {
    const { cursor } = this.#flame;
    const { zoom } = this.#view;
    this.#status.textContent = this.#owner.line(cursor === NONE && zoom !== ROOT ? zoom : cursor);
  }

  #listen() {
    const flame = this.#flame;
    const { canvas, scroller } = flame;
    canvas.addEventListener("mousemove", (event) => {
      const node = flame.nodeAt(event);
      canvas.style.cursor = node === NONE ? "" : "pointer";
      if (node !== flame.cursor) this.#moveCursor(node);
      showTooltip(node === NONE ? [] : this.#owner.details(node), event);
    });
    canvas.addEventListener("mouseleave", () => {
      hideTooltip();
      this.#moveCursor(NONE);
    });
    canvas.addEventListener("click", (event) => {
      const node = flame.nodeAt(event);
      if (node !== NONE) this.#owner.choose(node);
    });
    canvas.addEventListener("focus", () => {
      if (flame.cursor === NONE) this.#moveCursor(this.#view.zoom);
    });
    canvas.addEventListener("keydown", (event) => {
      if (event.key.startsWith("Arrow") && !event.altKey) {
        this.#moveCursor(flame.beside(event.key));
        flame.reveal(flame.cursor, 1);
        event.preventDefault();
      } else if (event.key === "Enter" && flame.cursor !== NONE) {
        this.#owner.choose(flame.cursor);
      }
    });
    scroller.addEventListener("scroll", () => {
      hideTooltip();
      flame.draw();
    });
    followSize(scroller, () => {
      flame.layOut();
      flame.draw();
    });
  }
}
