// Sums by method and by line. Knows no element.

import { APPLICATION, JDK } from "./code.js";
import { NONE, ROOT } from "./stacks.js";

/**
 * @typedef {import("./sums.js").Sums} Sums
 * @typedef {{method: number, line: number, value: number, count: number}} LineSum
 */

/** A difference of two sums that is less than this part of them is only rounding. */
const ROUNDING = 1e-9;

/**
 * By method, under a node. Recursion counts once, at the outermost call.
 * @param {Sums} sums
 * @param {number} scope
 */
export function sumMethods({ stacks, self, total }, scope) {
  const { method, end } = stacks;
  const count = stacks.code.methods.length;
  const sums = { self: new Float64Array(count), total: new Float64Array(count) };
  const countedUpTo = new Int32Array(count);
  for (let node = Math.max(scope, 1), limit = end[scope]; node < limit; ) {
    const value = total[node];
    const at = method[node];
    sums.self[at] += self[node];
    if (node >= countedUpTo[at]) {
      countedUpTo[at] = end[node];
      sums.total[at] += value;
    }
    node = value > 0 ? node + 1 : end[node];
  }
  return sums;
}

/**
 * Splits a method's total by who called it, at its outermost call, and by what it called and on
 * which line, at its innermost. So no list adds up to more than the total.
 * @param {Sums} sums
 * @param {number} wanted
 */
export function splitMethod(sums, wanted) {
  const { stacks } = sums;
  const { method, parent, end, caller, firstStack } = stacks;
  /** @type {Map<number, number>[]} */
  const [callers, callees, lines] = [new Map(), new Map(), new Map()];
  /** @type {(into: Map<number, number>, key: number, value: number) => void} */
  const add = (into, key, value) => void into.set(key, (into.get(key) ?? 0) + value);
  let [self, total, countedUpTo] = [0, 0, 0];
  for (
    let node = method.indexOf(wanted, 1);
    node !== NONE && node < stacks.size;
    node = method.indexOf(wanted, node + 1)
  ) {
    if (sums.total[node] <= 0) continue;
    const isInner = node < countedUpTo;
    self += sums.self[node];
    if (!isInner) {
      countedUpTo = end[node];
      total += sums.total[node];
      if (parent[node] !== ROOT) add(callers, method[parent[node]], sums.total[node]);
    }
    for (let child = node + 1; child < end[node]; child = end[child])
      add(callees, method[child], sums.total[child]);
    for (let stack = firstStack[node]; stack < firstStack[node + 1]; stack++) {
      add(lines, stacks.lineAt(stack), sums.byStack[stack]);
      if (!isInner) continue;
      // The call around this one has counted it too.
      let callee = stack;
      while (stacks.methodAt(caller[callee]) !== wanted) callee = caller[callee];
      add(callees, stacks.methodAt(callee), -sums.byStack[stack]);
      add(lines, stacks.lineAt(caller[callee]), -sums.byStack[stack]);
    }
  }
  /** @param {Map<number, number>} values */
  const ranked = (values) =>
    [...values].filter(([, value]) => value > ROUNDING * total).sort((a, b) => b[1] - a[1]);
  return {
    self,
    total,
    callers: ranked(callers),
    callees: ranked(callees),
    lines: ranked(lines).filter(([line]) => line > 0),
  };
}

/** @type {WeakMap<import("./stacks.js").Stacks, Int32Array>} */
const knownBlames = new WeakMap();

/**
 * By tip: the innermost frame of the application, or else of a library, or else of the JDK.
 * @param {import("./stacks.js").Stacks} stacks
 */
function blamedFrames(stacks) {
  let known = knownBlames.get(stacks);
  if (known === undefined) {
    const { frame, caller, code } = stacks;
    const origins = code.frameMethods.map((method) => code.methods[method].origin);
    const blamed = new Int32Array(frame.length);
    blamed[ROOT] = code.outsideFrame;
    for (let stack = 1; stack < frame.length; stack++) {
      const above = blamed[caller[stack]];
      blamed[stack] = origins[frame[stack]] >= Math.max(JDK, origins[above]) ? frame[stack] : above;
    }
    known = stacks.tips.map((tip) => blamed[tip]);
    knownBlames.set(stacks, known);
  }
  return known;
}

/**
 * The hottest lines first, by the same rule as Summarizer.java's.
 * @param {Sums} sums
 * @param {number} scope
 * @param {boolean} withOthers by elapsed time, lines outside the application would be those of idle threads
 */
export function sumLines(sums, scope, withOthers) {
  const { stacks } = sums;
  const { frameMethods, frameLines, methods } = stacks.code;
  const values = new Float64Array(frameLines.length);
  const counts = new Float64Array(frameLines.length);
  const frames = blamedFrames(stacks);
  for (let tip = 0; tip < frames.length; tip++) {
    if (scope !== ROOT && !stacks.isUnder(tip, scope)) continue;
    values[frames[tip]] += sums.values[tip];
    counts[frames[tip]] += sums.counts[tip];
  }
  /** @type {Map<string, LineSum>} */
  const lines = new Map();
  values.forEach((value, frame) => {
    const [method, line] = [frameMethods[frame], frameLines[frame]];
    if (value <= 0 || line <= 0 || !(withOthers || methods[method].origin === APPLICATION)) return;
    const key = `${method}:${line}`;
    const sum = lines.get(key) ?? { method, line, value: 0, count: 0 };
    lines.set(key, { method, line, value: sum.value + value, count: sum.count + counts[frame] });
  });
  return [...lines.values()].sort((a, b) => b.value - a.value);
}
