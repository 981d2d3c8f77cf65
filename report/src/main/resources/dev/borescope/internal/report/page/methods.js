// Sums by method and by line, under the node that a view keeps to. Knows no element.

import { APPLICATION, JDK, NONE, ROOT } from "./stacks.js";

/**
 * @typedef {import("./view.js").View} View
 * @typedef {{method: number, kind: number, self: number, total: number}} MethodSum
 * @typedef {{method: number, line: number, value: number, count: number}} LineSum
 */

/**
 * Recursion counts once, at the outermost call.
 * @param {View} view
 * @returns {MethodSum[]}
 */
export function sumMethods({ stacks, sums: { self, total }, scope }) {
  const { method, end, firstStack } = stacks;
  const count = stacks.methods.length;
  const selfSums = new Float64Array(count);
  const totalSums = new Float64Array(count);
  const countedUpTo = new Int32Array(count);
  const widest = new Float64Array(count);
  const widestNodes = new Int32Array(count);
  for (let node = Math.max(scope, 1), limit = end[scope]; node < limit; ) {
    const value = total[node];
    const at = method[node];
    selfSums[at] += self[node];
    if (node >= countedUpTo[at]) {
      countedUpTo[at] = end[node];
      totalSums[at] += value;
      if (value > widest[at]) {
        widest[at] = value;
        widestNodes[at] = node;
      }
    }
    node = value > 0 ? node + 1 : end[node];
  }
  return [...totalSums.keys()]
    .filter((at) => totalSums[at] > 0)
    .map((at) => ({
      method: at,
      kind: stacks.kindAt(firstStack[widestNodes[at]]),
      self: selfSums[at],
      total: totalSums[at],
    }));
}

/**
 * Splits a method's total by who called it, at its outermost call, and by what it called and on
 * which line, at its innermost. So no list adds up to more than the total.
 * @param {View} view
 * @param {number} wanted
 */
export function splitMethod({ stacks, sums, scope }, wanted) {
  /** @type {Map<number, number>[]} */
  const [callers, callees, lines] = [new Map(), new Map(), new Map()];
  /** @type {(into: Map<number, number>, key: number, value: number) => void} */
  const add = (into, key, value) => void into.set(key, (into.get(key) ?? 0) + value);
  sums.values.forEach((value, tip) => {
    if (value <= 0 || !stacks.isUnder(tip, scope)) return;
    let outermost = NONE;
    let callee = NONE;
    for (
      let at = stacks.tips[tip];
      at !== ROOT && stacks.node[at] >= scope;
      at = stacks.caller[at]
    ) {
      if (stacks.methodAt(at) === wanted) {
        if (outermost === NONE && callee !== NONE) add(callees, stacks.methodAt(callee), value);
        if (outermost === NONE && stacks.lineAt(at) > 0) add(lines, stacks.lineAt(at), value);
        outermost = at;
      }
      callee = at;
    }
    if (outermost !== NONE && stacks.caller[outermost] !== ROOT) {
      add(callers, stacks.methodAt(stacks.caller[outermost]), value);
    }
  });
  return { callers, callees, lines };
}

/** Hot lines, by the same rule as Summarizer.java's. */
export class HotLines {
  #stacks;
  /** By tip: the innermost frame of the application, or else of a library, or else of the JDK. */
  #frames;

  /** @param {import("./stacks.js").Stacks} stacks */
  constructor(stacks) {
    this.#stacks = stacks;
    const { frame, caller, frameMethods, methods } = stacks;
    const origins = frameMethods.map((method) => methods[method].origin);
    this.#frames = stacks.tips.map((tip) => {
      let best = NONE;
      for (let stack = tip; stack !== ROOT; stack = caller[stack]) {
        if (origins[frame[stack]] === APPLICATION) return frame[stack];
        if (origins[frame[stack]] > (best === NONE ? JDK - 1 : origins[best])) best = frame[stack];
      }
      return best;
    });
  }

  /**
   * The hottest first.
   * @param {View} view
   * @param {boolean} withOthers by elapsed time, lines outside the application would be those of idle threads
   */
  sum({ sums, scope }, withOthers) {
    const { frameMethods, frameLines, methods } = this.#stacks;
    const values = new Float64Array(frameLines.length);
    const counts = new Float64Array(frameLines.length);
    this.#frames.forEach((frame, tip) => {
      if (frame === NONE || !this.#stacks.isUnder(tip, scope)) return;
      values[frame] += sums.values[tip];
      counts[frame] += sums.counts[tip];
    });
    /** @type {Map<string, LineSum>} */
    const lines = new Map();
    values.forEach((value, frame) => {
      const [method, line] = [frameMethods[frame], frameLines[frame]];
      if (value <= 0 || line === 0 || !(withOthers || methods[method].origin === APPLICATION))
        return;
      const key = `${method}:${line}`;
      const sum = lines.get(key) ?? { method, line, value: 0, count: 0 };
      lines.set(key, { ...sum, value: sum.value + value, count: sum.count + counts[frame] });
    });
    return [...lines.values()].sort((a, b) => b.value - a.value);
  }
}
