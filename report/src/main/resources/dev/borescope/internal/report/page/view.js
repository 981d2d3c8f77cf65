// What the reader has chosen to see of some sums: which way up, how far in, and what is searched
// for. Knows no element.

import { NONE, ROOT } from "./stacks.js";
import { Sums } from "./sums.js";
import { CalleesFirst, CallersFirst } from "./trees.js";

export class View {
  /** The node of the tree that fills the graph's width. */
  zoom = ROOT;
  isInverted = false;
  /** @type {boolean[] | null} by method, or null while nothing is highlighted */
  highlighted = null;
  /** @type {import("./change.js").Comparison | null} */
  comparison = null;

  /** @param {import("./stacks.js").Stacks} stacks */
  constructor(stacks) {
    this.stacks = stacks;
    this.sums = new Sums(stacks);
    /** @type {import("./trees.js").Tree} */
    this.tree = new CallersFirst(stacks, this.sums);
    /** By tip: 1 if its stack has a highlighted frame. */
    this.matchedTips = new Uint8Array(stacks.tips.length);
  }

  get total() {
    return this.sums.total[ROOT];
  }

  /** The node, callers first, that the tables keep to. */
  get scope() {
    return this.isInverted ? ROOT : this.zoom;
  }

  /** Makes the tree again after the sums have changed, and keeps the zoom if it is still there. */
  refresh() {
    const path = [];
    for (let node = this.zoom; node !== ROOT; node = this.tree.parentOf(node)) {
      path.push(this.tree.methodOf(node));
    }
    const sides = this.comparison ? [this.comparison.before, this.comparison.after] : [];
    const tree = this.isInverted
      ? new CalleesFirst(this.stacks, this.sums, sides)
      : new CallersFirst(this.stacks, this.sums);
    let zoom = ROOT;
    for (const method of path.reverse()) {
      zoom = tree.childrenOf(zoom).find((child) => tree.methodOf(child) === method) ?? NONE;
      if (zoom === NONE) break;
    }
    this.tree = tree;
    this.zoom = Math.max(zoom, ROOT);
  }

  /** @param {boolean} isInverted */
  invert(isInverted) {
    this.isInverted = isInverted;
    this.zoom = ROOT;
    this.refresh();
  }

  /** @param {boolean[] | null} methods */
  highlight(methods) {
    const { size, method, parent, node, tips } = this.stacks;
    this.highlighted = methods;
    this.matchedTips.fill(0);
    if (methods === null) return;
    const isInside = new Uint8Array(size);
    for (let at = 1; at < size; at++) isInside[at] = methods[method[at]] ? 1 : isInside[parent[at]];
    for (let tip = 0; tip < tips.length; tip++) this.matchedTips[tip] = isInside[node[tips[tip]]];
  }

  /** The amount in stacks that have a highlighted frame. */
  matched() {
    return this.sums.values.reduce((sum, value, tip) => sum + value * this.matchedTips[tip], 0);
  }

  /** Returns the highlighted nodes that no other one leads to, the widest first. */
  matches() {
    const { tree, highlighted } = this;
    return highlighted
      ? tree.find(highlighted).sort((a, b) => tree.totalOf(b) - tree.totalOf(a))
      : [];
  }

  /** @param {number} node */
  isHighlighted(node) {
    return node !== ROOT && this.highlighted?.[this.tree.methodOf(node)] === true;
  }

  /** @param {number} node */
  methodOf(node) {
    return this.stacks.methods[this.tree.methodOf(node)];
  }

  /**
   * The way in which a node mostly ran, or for a comparison, how it changed.
   * @param {number} node
   */
  colourOf(node) {
    if (this.comparison) return this.comparison.colourOf(node);
    if (node === ROOT) return "thread";
    const values = this.tree.kindsOf(node);
    return this.stacks.kinds[values.indexOf(Math.max(...values))].id;
  }
}

/**
 * Returns which methods a search finds, ignoring case. Names are full of dots and dollars, so only
 * text between slashes is a regular expression; a bad one throws.
 * @param {import("./stacks.js").Stacks} stacks
 * @param {string} query
 */
export function findMethods({ methods }, query) {
  if (query.length > 2 && query.startsWith("/") && query.endsWith("/")) {
    const pattern = new RegExp(query.slice(1, -1), "i");
    return methods.map((method) => pattern.test(method.name));
  }
  const text = query.toLowerCase();
  return methods.map((method) => method.name.toLowerCase().includes(text));
}
