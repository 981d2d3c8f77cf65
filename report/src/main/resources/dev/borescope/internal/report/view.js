// What the reader has chosen to see of a profile, and the sums that follow. Knows no element.

import { NONE, ROOT } from "./profile.js";

/**
 * @typedef {import("./profile.js").Profile} Profile
 * @typedef {{method: number, kind: number, self: number, total: number}} MethodTime
 */

export class View {
  /** The node that fills the graph's width. */
  zoom = ROOT;
  isFiltered = false;
  /** @type {boolean[] | null} by method, or null while nothing is highlighted */
  highlighted = null;
  /** @type {import("./change.js").Comparison | null} */
  comparison = null;

  /** @param {Profile} profile */
  constructor(profile) {
    this.profile = profile;
    this.self = new Float64Array(profile.size);
    this.total = new Float64Array(profile.size);
    /** The time under each node that has a highlighted frame at or below the node. */
    this.matched = new Float64Array(profile.size);
    this.filter([]);
  }

  /** @param {number[][]} choices a row is kept if its group is in each of these */
  filter(choices) {
    this.isFiltered = choices.length > 0;
    this.sum(choices);
    if (this.total[this.zoom] === 0) this.zoom = ROOT;
    this.highlight(this.highlighted);
  }

  /** @param {number[][]} choices */
  sum(choices) {
    const { self, total, profile } = this;
    const wanted = choices.map((groups) => new Set(groups));
    self.fill(0);
    for (const row of profile.rows) {
      if (wanted.every((groups) => groups.has(row.group))) self[row.node] += row.value;
    }
    total.set(self);
    for (let node = profile.size - 1; node > ROOT; node--) {
      total[profile.parent[node]] += total[node];
    }
  }

  /** @param {boolean[] | null} methods */
  highlight(methods) {
    const { matched, total, profile } = this;
    this.highlighted = methods;
    matched.fill(0);
    if (methods === null) return;
    for (let node = profile.size - 1; node > ROOT; node--) {
      if (methods[profile.method[node]]) matched[node] = total[node];
      matched[profile.parent[node]] += matched[node];
    }
  }

  /** @param {number} node */
  isHighlighted(node) {
    return node !== ROOT && this.highlighted?.[this.profile.method[node]] === true;
  }

  /** Returns the highlighted nodes that no other one calls, the widest first. */
  matches() {
    const { profile, matched } = this;
    const found = [];
    for (let node = 1; node < profile.size; ) {
      const isMatch = matched[node] > 0 && this.isHighlighted(node);
      if (isMatch) found.push(node);
      node = isMatch || matched[node] === 0 ? profile.end[node] : node + 1;
    }
    return found.sort((a, b) => matched[b] - matched[a]);
  }

  /**
   * Returns the methods under the zoomed node. Recursion counts once, at the outermost call.
   * @returns {MethodTime[]}
   */
  methodTimes() {
    const { profile, self, total } = this;
    const count = profile.methods.length;
    const selfSums = new Float64Array(count);
    const totalSums = new Float64Array(count);
    const countedUpTo = new Int32Array(count);
    const widest = new Int32Array(count).fill(NONE);
    for (let node = Math.max(this.zoom, 1); node < profile.end[this.zoom]; node++) {
      const method = profile.method[node];
      selfSums[method] += self[node];
      if (node < countedUpTo[method]) continue;
      countedUpTo[method] = profile.end[node];
      totalSums[method] += total[node];
      if (widest[method] === NONE || total[node] > total[widest[method]]) widest[method] = node;
    }
    return [...totalSums.keys()]
      .filter((method) => totalSums[method] > 0)
      .map((method) => ({
        method,
        kind: profile.kind[widest[method]],
        self: selfSums[method],
        total: totalSums[method],
      }));
  }

  /**
   * Splits a method's total time under the zoomed node by who called it, at its outermost call,
   * and by what it called, at its innermost. So neither list adds up to more than the total.
   * @param {number} wanted
   */
  neighbours(wanted) {
    const { method, parent, end } = this.profile;
    /** @type {Map<number, number>} */
    const callers = new Map();
    /** @type {Map<number, number>} */
    const callees = new Map();
    /** @type {(sums: Map<number, number>, node: number, value: number) => void} */
    const add = (sums, node, value) => {
      if (node !== ROOT) sums.set(method[node], (sums.get(method[node]) ?? 0) + value);
    };
    /** @type {number[]} the calls of the method that enclose the current node */
    const calls = [];
    for (let node = Math.max(this.zoom, 1); node < end[this.zoom]; node++) {
      while (calls.length > 0 && node >= end[calls[calls.length - 1]]) calls.pop();
      const innermost = calls.at(-1);
      if (method[node] !== wanted) {
        if (parent[node] === innermost) add(callees, node, this.total[node]);
        continue;
      }
      if (innermost === undefined) {
        add(callers, parent[node], this.total[node]);
      } else if (parent[node] !== innermost) {
        let callee = parent[node];
        while (parent[callee] !== innermost) callee = parent[callee];
        add(callees, callee, -this.total[node]);
      }
      calls.push(node);
    }
    return { callers, callees };
  }
}

/**
 * Returns which methods a search finds, ignoring case. Names are full of dots and dollars, so only
 * text between slashes is a regular expression; a bad one throws.
 * @param {Profile} profile
 * @param {string} query
 */
export function findMethods(profile, query) {
  if (query.length > 2 && query.startsWith("/") && query.endsWith("/")) {
    const pattern = new RegExp(query.slice(1, -1), "i");
    return profile.methods.map((method) => pattern.test(method.name));
  }
  const text = query.toLowerCase();
  return profile.methods.map((method) => method.name.toLowerCase().includes(text));
}
