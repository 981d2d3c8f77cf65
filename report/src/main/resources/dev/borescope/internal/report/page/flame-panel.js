// A flame graph with its pointer, keys and status line.

import { byId, followWidth } from "./dom.js";
import { Flame } from "./flame.js";
import { NONE, ROOT } from "./stacks.js";
import { hideTooltip, showTooltip } from "./tooltip.js";

const ROWS_BELOW_ZOOM = 24;

/**
 * @typedef {object} FlameOwner
 * @property {(node: number) => string} line describes a node, or for NONE, the graph
 * @property {(node: number) => Node[]} details
 * @property {(node: number) => void} onZoom
 */

export class FlamePanel {
  #flame;
  #view;
  #owner;
  #status = byId("status", HTMLElement);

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

  /** After the view's zoom or tree has changed. */
  showZoom() {
    const { zoom } = this.#view;
    hideTooltip();
    this.#flame.cursor = zoom === ROOT ? NONE : zoom;
    this.layOut();
    this.#flame.reveal(zoom, ROWS_BELOW_ZOOM);
  }

  /** After the view's search has changed. */
  showMatches() {
    this.#flame.findMatches();
    this.layOut();
  }

  /** After the view's tree has changed. */
  showTree() {
    this.#flame.findMatches();
    this.showZoom();
  }

  /** Scrolls to the widest match, with its callees. */
  revealMatch() {
    const [widest] = this.#view.matches();
    if (widest !== undefined) this.#flame.reveal(widest, ROWS_BELOW_ZOOM / 2);
  }

  layOut() {
    this.#flame.layOut();
    this.#describe();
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
      if (node !== NONE) this.#owner.onZoom(node);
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
        this.#owner.onZoom(flame.cursor);
      }
    });
    scroller.addEventListener("scroll", () => {
      hideTooltip();
      flame.draw();
    });
    followWidth(this.#status, () => this.layOut());
  }
}
