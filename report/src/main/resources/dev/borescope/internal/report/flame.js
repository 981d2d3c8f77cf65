// Draws the flame graph, callers on top. The canvas is only as tall as its window and is redrawn
// on scrolling, since a deep stack is taller than a canvas may be.

import { byId, percent } from "./dom.js";
import { NONE, ROOT } from "./profile.js";

/** @typedef {{node: number, left: number, width: number}} Box */

const ROW_HEIGHT = 19;
const LEAST_ROWS = 12;
const LEAST_BOX_WIDTH = 0.5;
const LEAST_LABEL_WIDTH = 38;
/** Rows with nothing wider than this are reached by scrolling, so a spike costs no space. */
const SPIKE_WIDTH = 8;
const ROWS_BELOW_WIDE = 3;
const LABEL_PADDING = 4;

export class Flame {
  canvas = byId("flame", HTMLCanvasElement);
  scroller = byId("scroller", HTMLElement);
  /** The node that is outlined. */
  cursor = NONE;
  /** @type {Box[][]} by depth, from left to right */
  #rows = [];
  /** @type {Map<string, string>} by kind, and for matches and text */
  #colours = new Map();
  #view;

  /** @param {import("./view.js").View} view */
  constructor(view) {
    this.#view = view;
  }

  /** Places the boxes. Costs as much as is wide enough to see, whatever the size of the tree. */
  layOut() {
    const { profile, total, matched, zoom } = this.#view;
    const fullWidth = this.canvas.clientWidth;
    const scale = fullWidth / (total[zoom] || 1);
    /** @type {Box[][]} */
    const rows = [];
    for (let node = zoom; node !== NONE; node = profile.parent[node]) {
      rows[profile.depth[node]] = [{ node, left: 0, width: fullWidth }];
    }
    /** @type {number[]} where the next box of each depth starts */
    const lefts = [];
    lefts[profile.depth[zoom] + 1] = 0;
    for (let node = zoom + 1; node < profile.end[zoom]; ) {
      const depth = profile.depth[node];
      const box = { node, left: lefts[depth], width: total[node] * scale };
      lefts[depth] += box.width;
      lefts[depth + 1] = box.left;
      const isWide = box.width >= LEAST_BOX_WIDTH;
      const last = rows[depth]?.at(-1);
      // Of the slivers that share a pixel one is kept, so that a crowd of them is not a blank.
      if (isWide || (box.width > 0 && (!last || box.left >= last.left + 1 || matched[node] > 0))) {
        rows[depth] ??= [];
        rows[depth].push(box);
      }
      node = isWide ? node + 1 : profile.end[node];
    }
    this.#rows = rows;
    const height = Math.max(rows.length, LEAST_ROWS) * ROW_HEIGHT;
    byId("extent", HTMLElement).style.height = `${height}px`;
    const wideRows = rows.filter((row) => row.some((box) => box.width > SPIKE_WIDTH)).length;
    const shown = Math.max(wideRows + ROWS_BELOW_WIDE, LEAST_ROWS) * ROW_HEIGHT;
    this.scroller.style.height = `${Math.min(height, shown)}px`;
    this.#readColours();
    this.draw();
  }

  draw() {
    const { canvas, scroller } = this;
    const context = canvas.getContext("2d");
    if (context === null) return;
    const height = scroller.clientHeight;
    canvas.style.height = `${height}px`;
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "12px system-ui, sans-serif";
    context.textBaseline = "middle";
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
    const { profile, zoom } = this.#view;
    const depth = profile.depth[this.cursor];
    const row = this.#rows[depth] ?? [];
    const index = row.findIndex((box) => box.node === this.cursor);
    if (index === NONE) return zoom;
    if (key === "ArrowUp") return Math.max(profile.parent[this.cursor], ROOT);
    if (key !== "ArrowDown")
      return row[index + (key === "ArrowLeft" ? -1 : 1)]?.node ?? this.cursor;
    const callees = (this.#rows[depth + 1] ?? [])
      .filter((box) => profile.parent[box.node] === this.cursor)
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
    const top = this.#view.profile.depth[node] * ROW_HEIGHT;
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
    const { profile } = view;
    const isMatch = view.isHighlighted(node) || (width < LEAST_BOX_WIDTH && view.matched[node] > 0);
    const isAbove = profile.depth[node] < profile.depth[view.zoom];
    const isFaded = isAbove || (view.highlighted !== null && !isMatch);
    context.globalAlpha = isFaded ? 0.4 : 1;
    const colour = view.comparison?.colourOf(node) ?? profile.kinds[profile.kind[node]].id;
    context.fillStyle = this.#colour(isMatch ? "match" : colour);
    context.fillRect(left, y, width > 3 ? width - 1 : Math.max(width, 0.75), ROW_HEIGHT - 1);
    context.globalAlpha = isFaded ? 0.75 : 1;
    context.fillStyle = context.strokeStyle = this.#colour("text");
    if (width >= LEAST_LABEL_WIDTH) {
      const label = this.#label(context, node, width - 2 * LABEL_PADDING);
      context.fillText(label, left + LABEL_PADDING, y + ROW_HEIGHT / 2);
    }
    if (node === this.cursor) {
      context.globalAlpha = 1;
      context.lineWidth = 1.5;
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
    const { profile, total, comparison } = this.#view;
    const { name, isJava } = profile.methodOf(node);
    const tail = (/** @type {number} */ parts) =>
      isJava ? name.split(".").slice(-parts).join(".") : name;
    const share = `  ${comparison?.share(node) ?? percent(total[node], total[ROOT])}`;
    const fits = (/** @type {string} */ text) => context.measureText(text).width <= room;
    const whole = [name + share, tail(2) + share, tail(2), tail(1)].find(fits);
    if (whole !== undefined) return whole;
    let cut = tail(1).slice(0, Math.floor(room / 5));
    while (cut.length > 1 && !fits(`${cut}…`)) cut = cut.slice(0, -1);
    return `${cut}…`;
  }

  /** @param {string} id */
  #colour(id) {
    return this.#colours.get(id) ?? "gray";
  }

  #readColours() {
    this.#colours.set("text", getComputedStyle(this.canvas).color);
    for (const item of document.querySelectorAll("#legend .swatch")) {
      const id = item.classList[1].slice("kind-".length);
      this.#colours.set(id, getComputedStyle(item).backgroundColor);
    }
  }
}
