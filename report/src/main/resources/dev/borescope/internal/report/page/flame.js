// Draws the flame graph, its root on top. The canvas is only as tall as its window and is redrawn
// on scrolling, since a deep stack is taller than a canvas may be.

import { NATIVE_METHOD } from "./code.js";
import { byId, colour, freshContext } from "./dom.js";
import { percent } from "./numbers.js";
import { NONE, ROOT } from "./stacks.js";

/** @typedef {{node: number, left: number, width: number}} Box */

const ROW_HEIGHT = 19;
const LEAST_BOX_WIDTH = 0.5;
/** In a costly tree, what is below a thinner box waits for a zoom. */
const LEAST_COSTLY_WIDTH = 6;
const LEAST_LABEL_WIDTH = 38;
const LABEL_PADDING = 4;
const MARKED_MATCHES = 2000;

export class Flame {
  canvas = byId("flame", HTMLCanvasElement);
  scroller = byId("scroller", HTMLElement);
  /** The node that is outlined. */
  cursor = NONE;
  /** @type {Box[][]} by depth, from left to right */
  #rows = [];
  /** @type {Set<number>} the nodes that lead to a match, which may itself be too thin to draw */
  #towardsMatch = new Set();
  #view;

  /** @param {import("./view.js").View} view */
  constructor(view) {
    this.#view = view;
  }

  /**
   * Call after the search or the tree has changed, and then lay out.
   * @param {number[]} matches the widest first
   */
  mark(matches) {
    const { tree } = this.#view;
    const towards = new Set();
    for (const match of matches.slice(0, MARKED_MATCHES)) {
      for (let node = match; node !== NONE && !towards.has(node); node = tree.parentOf(node)) {
        towards.add(node);
      }
    }
    this.#towardsMatch = towards;
  }

  /** Places the boxes. Costs as much as is wide enough to see, whatever the size of the tree. */
  layOut() {
    const { tree, zoom } = this.#view;
    const fullWidth = this.canvas.clientWidth;
    const scale = fullWidth / (tree.totalOf(zoom) || 1);
    /** @type {Box[][]} */
    const rows = [];
    for (let node = zoom; node !== NONE; node = tree.parentOf(node)) {
      rows[tree.depthOf(node)] = [{ node, left: 0, width: fullWidth }];
    }
    for (let above = rows[rows.length - 1]; above.length > 0; ) {
      above = this.#rowBelow(above, scale);
      if (above.length > 0) rows.push(above);
    }
    this.#rows = rows;
    byId("extent", HTMLElement).style.height = `${rows.length * ROW_HEIGHT}px`;
  }

  /**
   * @param {Box[]} above
   * @param {number} scale
   */
  #rowBelow(above, scale) {
    const { tree } = this.#view;
    /** @type {Box[]} */
    const row = [];
    const least = tree.isCostly ? LEAST_COSTLY_WIDTH : LEAST_BOX_WIDTH;
    for (const parent of above.filter((box) => box.width >= least)) {
      let left = parent.left;
      for (const node of tree.childrenOf(parent.node)) {
        const width = tree.totalOf(node) * scale;
        // Of the slivers that share a pixel one is kept, so that a crowd of them is not a blank.
        const isAlone = row.length === 0 || left >= row[row.length - 1].left + 1;
        if (width >= LEAST_BOX_WIDTH || isAlone || this.#towardsMatch.has(node)) {
          row.push({ node, left, width });
        }
        left += width;
      }
    }
    return row;
  }

  draw() {
    const { canvas, scroller } = this;
    const height = scroller.clientHeight;
    const context = freshContext(canvas, canvas.clientWidth, height);
    const top = Math.round(scroller.scrollTop);
    const end = Math.min(this.#rows.length, Math.ceil((top + height) / ROW_HEIGHT));
    for (let depth = Math.floor(Math.max(top, 0) / ROW_HEIGHT); depth < end; depth++) {
      for (const box of this.#rows[depth]) this.#drawBox(context, box, depth * ROW_HEIGHT - top);
    }
  }

  /** @param {MouseEvent} event */
  nodeAt(event) {
    const row = this.#rows[Math.floor((event.offsetY + this.scroller.scrollTop) / ROW_HEIGHT)];
    const x = event.offsetX;
    return row?.find((box) => x >= box.left && x < box.left + Math.max(box.width, 1))?.node ?? NONE;
  }

  /**
   * Returns the box that an arrow key leads to from the cursor: down is to the widest callee.
   * @param {string} key
   */
  beside(key) {
    const { tree, zoom } = this.#view;
    if (this.cursor === NONE) return zoom;
    const depth = tree.depthOf(this.cursor);
    const row = this.#rows[depth] ?? [];
    const index = row.findIndex((box) => box.node === this.cursor);
    if (index === NONE) return zoom;
    if (key === "ArrowUp") return Math.max(tree.parentOf(this.cursor), ROOT);
    if (key !== "ArrowDown")
      return row[index + (key === "ArrowLeft" ? -1 : 1)]?.node ?? this.cursor;
    const callees = (this.#rows[depth + 1] ?? [])
      .filter((box) => tree.parentOf(box.node) === this.cursor)
      .sort((a, b) => b.width - a.width);
    return callees[0]?.node ?? this.cursor;
  }

  /**
   * Scrolls no further than needed to show a node and some rows below it.
   * @param {number} node
   * @param {number} rowsBelow
   */
  reveal(node, rowsBelow) {
    const { scroller } = this;
    const top = this.#view.tree.depthOf(node) * ROW_HEIGHT;
    const least = top + (1 + rowsBelow) * ROW_HEIGHT - scroller.clientHeight;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, least), top - 2 * ROW_HEIGHT);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Box} box
   * @param {number} y
   */
  #drawBox(context, { node, left, width }, y) {
    const view = this.#view;
    const isMatch =
      view.isHighlighted(node) || (width < LEAST_BOX_WIDTH && this.#towardsMatch.has(node));
    const isAbove = view.tree.depthOf(node) < view.tree.depthOf(view.zoom);
    const isPicked = view.tree.methodOf(node) === view.picked;
    const isFaded = isAbove || (view.found !== null && !isMatch);
    context.globalAlpha = isFaded ? 0.4 : 1;
    context.fillStyle = colour(isMatch ? "match" : view.colourOf(node));
    context.fillRect(left, y, width > 3 ? width - 1 : Math.max(width, 0.75), ROW_HEIGHT - 1);
    context.globalAlpha = isFaded ? 0.75 : 1;
    context.fillStyle = context.strokeStyle = colour("text");
    if (width >= LEAST_LABEL_WIDTH) {
      const label = this.#label(context, node, width - 2 * LABEL_PADDING);
      context.fillText(label, left + LABEL_PADDING, y + ROW_HEIGHT / 2);
    }
    if (node === this.cursor || isPicked) {
      context.globalAlpha = 1;
      context.lineWidth = isPicked ? 2 : 1;
      context.strokeRect(left + 0.75, y + 0.75, Math.max(width - 2.5, 1), ROW_HEIGHT - 2.5);
    }
  }

  /**
   * Returns the fullest label that fits: the share goes first, then the package, then the class.
   * @param {CanvasRenderingContext2D} context
   * @param {number} node
   * @param {number} room
   */
  #label(context, node, room) {
    const { tree, total, comparison } = this.#view;
    const { name, origin } = this.#view.methodOf(node);
    const tail = (/** @type {number} */ parts) =>
      origin >= NATIVE_METHOD ? name.split(".").slice(-parts).join(".") : name;
    const share = `  ${comparison?.share(comparison.sidesOf(node)) ?? percent(tree.totalOf(node), total)}`;
    const fits = (/** @type {string} */ text) => context.measureText(text).width <= room;
    const whole = [name + share, tail(2) + share, tail(2), tail(1)].find(fits);
    if (whole !== undefined) return whole;
    let cut = tail(1).slice(0, Math.floor(room / 5));
    while (cut.length > 1 && !fits(`${cut}…`)) cut = cut.slice(0, -1);
    return `${cut}…`;
  }
}
