// The two ways to read summed stacks as a tree. Both answer the same questions about numbered nodes.

import { NONE, ROOT } from "./stacks.js";

/**
 * @typedef {import("./stacks.js").Stacks} Stacks
 * @typedef {import("./sums.js").Sums} Sums
 * @typedef {CallersFirst | CalleesFirst} Tree
 */

/** In the inverted tree, a search does not follow branches with less than this share. */
const LEAST_SEARCHED = 0.0005;

/** With more stacks than this, opening every thin branch of the inverted tree takes a second. */
const MANY_STACKS = 20_000;

export class CallersFirst {
  isCostly = false;

  /**
   * @param {Stacks} stacks
   * @param {Sums} sums
   */
  constructor(stacks, sums) {
    this.stacks = stacks;
    this.sums = sums;
  }

  parentOf = (/** @type {number} */ node) => this.stacks.parent[node];
  depthOf = (/** @type {number} */ node) => this.stacks.depth[node];
  methodOf = (/** @type {number} */ node) => this.stacks.method[node];
  selfOf = (/** @type {number} */ node) => this.sums.self[node];
  totalOf = (/** @type {number} */ node, sums = this.sums) => sums.total[node];

  /**
   * In order of name.
   * @param {number} node
   */
  childrenOf(node) {
    const { end } = this.stacks;
    const children = [];
    for (let child = node + 1; child < end[node]; child = end[child]) {
      if (this.sums.total[child] > 0) children.push(child);
    }
    return children;
  }

  /**
   * The node's amount by kind of frame.
   * @param {number} node
   */
  kindsOf(node) {
    const { stacks, sums } = this;
    const values = stacks.code.kinds.map(() => 0);
    for (let stack = stacks.firstStack[node]; stack < stacks.firstStack[node + 1]; stack++) {
      values[stacks.kindAt(stack)] += sums.byStack[stack];
    }
    return values;
  }

  /**
   * @param {number} node
   * @param {Uint8Array} frames
   */
  hasFrame(node, frames) {
    const { firstStack, frame } = this.stacks;
    for (let stack = firstStack[node]; stack < firstStack[node + 1]; stack++) {
      if (frames[frame[stack]] && this.sums.byStack[stack] > 0) return true;
    }
    return false;
  }

  /**
   * The nodes with some frames that no other such node calls.
   * @param {Uint8Array} frames
   */
  find(frames) {
    const { size, end } = this.stacks;
    const { total } = this.sums;
    const found = [];
    for (let node = 1; node < size; ) {
      const isMatch = total[node] > 0 && this.hasFrame(node, frames);
      if (isMatch) found.push(node);
      node = isMatch || total[node] <= 0 ? end[node] : node + 1;
    }
    return found;
  }
}

/**
 * @typedef {object} Branch the stacks that end in the same methods
 * @property {number} parent
 * @property {number} depth
 * @property {number} method
 * @property {number} total
 * @property {number[]} tips
 * @property {number[]} stacks for each tip, how far towards the root this branch has come
 * @property {number[]} [children]
 * @property {number[]} [kinds]
 */

/** Whole, it would have a node for nearly every frame of every stack, so it grows as it is read. */
export class CalleesFirst {
  /** @type {Branch[]} */
  #branches = [];

  /**
   * @param {Stacks} stacks
   * @param {Sums} sums
   * @param {Sums[]} others that totalOf will be asked about
   */
  constructor(stacks, sums, others) {
    this.stacks = stacks;
    this.sums = sums;
    const root = this.#addBranch(NONE, stacks.method[ROOT]);
    const all = [sums, ...others];
    stacks.tips.forEach((stack, tip) => {
      if (all.some(({ values }) => values[tip] > 0)) this.#join(root, tip, stack);
    });
    this.isCostly = this.#branches[root].tips.length > MANY_STACKS;
  }

  parentOf = (/** @type {number} */ node) => this.#branches[node].parent;
  depthOf = (/** @type {number} */ node) => this.#branches[node].depth;
  methodOf = (/** @type {number} */ node) => this.#branches[node].method;
  selfOf = (/** @type {number} */ node) => (this.depthOf(node) === 1 ? this.totalOf(node) : 0);

  /** @param {number} node */
  totalOf(node, sums = this.sums) {
    const { total, tips } = this.#branches[node];
    return sums === this.sums ? total : tips.reduce((sum, tip) => sum + sums.values[tip], 0);
  }

  /**
   * The widest first.
   * @param {number} node
   */
  childrenOf(node) {
    const branch = this.#branches[node];
    branch.children ??= this.#split(node);
    return branch.children;
  }

  /** @param {number} node */
  kindsOf(node) {
    const branch = this.#branches[node];
    if (branch.kinds === undefined) {
      const kinds = this.stacks.code.kinds.map(() => 0);
      branch.stacks.forEach((stack, at) => {
        kinds[this.stacks.kindAt(stack)] += this.sums.values[branch.tips[at]];
      });
      branch.kinds = kinds;
    }
    return branch.kinds;
  }

  /**
   * @param {number} node
   * @param {Uint8Array} frames
   */
  hasFrame(node, frames) {
    return this.#branches[node].stacks.some((stack) => frames[this.stacks.frame[stack]]);
  }

  /** @param {Uint8Array} frames */
  find(frames) {
    const found = [];
    const waiting = [...this.childrenOf(ROOT)];
    for (let node = waiting.pop(); node !== undefined; node = waiting.pop()) {
      if (this.hasFrame(node, frames)) {
        found.push(node);
      } else if (this.totalOf(node) >= LEAST_SEARCHED * this.totalOf(ROOT)) {
        for (const child of this.childrenOf(node)) waiting.push(child);
      }
    }
    return found;
  }

  /** @param {number} node */
  #split(node) {
    const { tips, stacks } = this.#branches[node];
    /** @type {Map<number, number>} */
    const byMethod = new Map();
    for (let at = 0; at < tips.length; at++) {
      const stack = node === ROOT ? stacks[at] : this.stacks.caller[stacks[at]];
      if (stack === ROOT) continue;
      const method = this.stacks.methodAt(stack);
      let child = byMethod.get(method);
      if (child === undefined) {
        child = this.#addBranch(node, method);
        byMethod.set(method, child);
      }
      this.#join(child, tips[at], stack);
    }
    return [...byMethod.values()]
      .filter((child) => this.totalOf(child) > 0)
      .sort((a, b) => this.totalOf(b) - this.totalOf(a));
  }

  /**
   * @param {number} parent
   * @param {number} method
   */
  #addBranch(parent, method) {
    const depth = parent === NONE ? 0 : this.depthOf(parent) + 1;
    return this.#branches.push({ parent, depth, method, total: 0, tips: [], stacks: [] }) - 1;
  }

  /**
   * @param {number} node
   * @param {number} tip
   * @param {number} stack
   */
  #join(node, tip, stack) {
    const branch = this.#branches[node];
    branch.tips.push(tip);
    branch.stacks.push(stack);
    branch.total += this.sums.values[tip];
  }
}
