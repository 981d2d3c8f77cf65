// What the reader has chosen to see of some sums: which way up, how far in, what is picked and what
// is searched for. Knows no element.

import { OWNERS } from "./code.js";
import { NONE, ROOT } from "./stacks.js";
import { Sums } from "./sums.js";
import { CalleesFirst, CallersFirst } from "./trees.js";

export class View {
  /** The node of the tree that fills the graph's width. */
  zoom = ROOT;
  isInverted = false;
  /** Whether a colour is that of a frame's kind, and not of its owner. */
  showsKinds = false;
  /** A method. */
  picked = NONE;
  /** @type {Uint8Array | null} by frame, or null while nothing is searched for */
  found = null;
  /** @type {Uint8Array | null} by tip: 1 if its stack has such a frame */
  foundTips = null;
  /** @type {import("./change.js").Comparison | null} */
  comparison = null;

  /** @param {import("./stacks.js").Stacks} stacks */
  constructor(stacks) {
    this.code = stacks.code;
    this.sums = new Sums(stacks);
    /** @type {import("./trees.js").Tree} */
    this.tree = new CallersFirst(stacks, this.sums);
  }

  get stacks() {
    return this.sums.stacks;
  }

  get total() {
    return this.sums.total[ROOT];
  }

  /** The node, callers first, that the tables of methods and lines keep to. */
  get scope() {
    return this.isInverted ? ROOT : this.zoom;
  }

  /**
   * Makes the tree again, after the sums have changed.
   * @param {boolean} isInverted
   */
  grow(isInverted) {
    const sides = this.comparison ? [this.comparison.before, this.comparison.after] : [];
    this.isInverted = isInverted;
    this.tree = isInverted
      ? new CalleesFirst(this.stacks, this.sums, sides)
      : new CallersFirst(this.stacks, this.sums);
  }

  /**
   * Names a node in the address, by the methods that lead to it.
   * @param {number} node
   */
  pathTo(node) {
    const path = [];
    for (let at = node; at !== ROOT; at = this.tree.parentOf(at))
      path.push(this.tree.methodOf(at).toString(36));
    return path.reverse().join(".");
  }

  /**
   * Zooms out if the path's node is not in the tree.
   * @param {string} path
   */
  zoomAlong(path) {
    const { tree } = this;
    let node = ROOT;
    for (const step of path === "" ? [] : path.split(".")) {
      const method = Number.parseInt(step, 36);
      node = tree.childrenOf(node).find((child) => tree.methodOf(child) === method) ?? NONE;
      if (node === NONE) break;
    }
    this.zoom = Math.max(node, ROOT);
  }

  /** @param {Uint8Array | null} frames */
  highlight(frames) {
    this.found = frames;
    this.foundTips = frames && this.stacks.tipsThrough(frames);
  }

  /** The amount in stacks that have a highlighted frame. */
  foundAmount() {
    const { foundTips } = this;
    return foundTips
      ? this.sums.values.reduce((sum, value, tip) => sum + value * foundTips[tip], 0)
      : 0;
  }

  /**
   * The nodes with some frames that no other such node leads to, the widest first.
   * @param {Uint8Array | null} frames
   */
  nodesWith(frames) {
    const { tree } = this;
    return frames ? tree.find(frames).sort((a, b) => tree.totalOf(b) - tree.totalOf(a)) : [];
  }

  /** @param {number} node */
  isHighlighted(node) {
    return node !== ROOT && this.found !== null && this.tree.hasFrame(node, this.found);
  }

  /** @param {number} node */
  methodOf(node) {
    return this.code.methods[this.tree.methodOf(node)];
  }

  /**
   * Whose a node is, or how it mostly ran, or for a comparison, how it changed.
   * @param {number} node
   */
  colourOf(node) {
    if (this.comparison) return this.comparison.colourOf(node);
    if (node === ROOT) return "thread";
    const { origin } = this.methodOf(node);
    if (origin > 0 && !this.showsKinds) return OWNERS[origin].id;
    const values = this.tree.kindsOf(node);
    const { id } = this.code.kinds[values.indexOf(Math.max(...values))];
    return id === "stub" && !this.showsKinds ? "native" : id;
  }
}
