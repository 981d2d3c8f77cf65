// Makes other stacks of the recorded ones: with libraries folded, or a method focused on, merged,
// dropped or collapsed. Each step is one pass that gives stacks new callers, and only the last
// sorts them into a tree. Knows no element.

import { APPLICATION } from "./code.js";
import { NONE, ROOT, Stacks } from "./stacks.js";

/**
 * @typedef {"focus" | "merge" | "drop" | "collapse"} Verb
 * @typedef {{verb: Verb, method: number}} Transform
 * @typedef {{frame: Int32Array, caller: Int32Array, tips: Int32Array}} Forest
 *   a caller comes before its callees, and a tip that is left out is NONE
 */

/** @type {Record<Verb, {key: string, title: string, done: string, does: string}>} */
export const VERBS = {
  focus: {
    key: "f",
    title: "Focus",
    done: "Focus on",
    does: "keeps only the method and what it calls",
  },
  merge: { key: "m", title: "Merge", done: "Merged", does: "merges the method into its callers" },
  drop: { key: "d", title: "Drop", done: "Without", does: "drops the stacks that have the method" },
  collapse: {
    key: "r",
    title: "Collapse recursion",
    done: "No recursion of",
    does: "collapses the method's recursion",
  },
};

/**
 * The result has the same tips, so events need no change.
 * @param {Stacks} stacks
 * @param {Transform[]} transforms in order
 * @param {boolean} folds
 */
export function transformed(stacks, transforms, folds) {
  if (transforms.length === 0 && !folds) return stacks;
  const { code } = stacks;
  // The last stack is spare, for folding.
  const size = stacks.frame.length + 1;
  const forest = {
    frame: new Int32Array(size),
    caller: new Int32Array(size),
    tips: stacks.tips.slice(),
  };
  forest.frame.set(stacks.frame);
  forest.caller.set(stacks.caller);
  forest.frame[size - 1] = code.outsideFrame;
  for (const { verb, method } of transforms) apply(forest, verb, code.framesOf(method));
  if (folds) {
    const focused = transforms.filter(({ verb }) => verb === "focus").map(({ method }) => method);
    fold(
      forest,
      code.frameMethods.map((it) => (focused.includes(it) ? APPLICATION : code.methods[it].origin)),
    );
  }
  return asTree(forest, code);
}

/**
 * @param {Forest} forest
 * @param {Verb} verb
 * @param {Uint8Array} frames the method's
 */
function apply({ frame, caller, tips }, verb, frames) {
  /** By stack: the outermost call of the method on it, or ROOT. */
  const outermost = new Int32Array(frame.length);
  for (let stack = 1; stack < frame.length; stack++) {
    const isOwn = frames[frame[stack]] === 1;
    const above = outermost[caller[stack]];
    outermost[stack] = above === ROOT && isOwn ? stack : above;
    if (verb === "focus" && isOwn && above === ROOT) caller[stack] = ROOT;
    if (verb === "collapse" && isOwn && above !== ROOT) caller[stack] = caller[above];
    if (verb === "merge" && caller[stack] !== ROOT && frames[frame[caller[stack]]])
      caller[stack] = caller[caller[stack]];
  }
  tips.forEach((stack, tip) => {
    if (stack === NONE) return;
    if (verb === (outermost[stack] === ROOT ? "focus" : "drop")) tips[tip] = NONE;
    if (verb === "merge" && stack !== ROOT && frames[frame[stack]]) tips[tip] = caller[stack];
  });
}

/**
 * Keeps the application's frames, and the one through which the last of them left it. A stack with
 * none keeps the frame that Places.java would blame, or else its first.
 * @param {Forest} forest
 * @param {Int32Array} origins by frame
 */
function fold({ frame, caller, tips }, origins) {
  const outside = frame.length - 1;
  /** By stack: its innermost frame of the application, or ROOT. */
  const own = new Int32Array(frame.length);
  /** By stack: the frame that it will end in. */
  const last = new Int32Array(frame.length);
  for (let stack = 1; stack < outside; stack++) {
    const above = caller[stack];
    const origin = origins[frame[stack]];
    own[stack] = origin === APPLICATION ? stack : own[above];
    const isLast =
      origin === APPLICATION ||
      above === own[above] ||
      (own[above] === ROOT && origin > 1 && origin >= origins[frame[last[above]]]);
    last[stack] = isLast ? stack : last[above];
    caller[stack] = own[stack] === ROOT ? outside : own[above];
  }
  tips.forEach((stack, tip) => {
    if (stack !== NONE) tips[tip] = last[stack];
  });
}

/**
 * Orders the stacks that lead to a tip as StackData.java does: callers first, and the calls of one
 * method from one node side by side.
 * @param {Forest} forest
 * @param {import("./code.js").Code} code
 */
function asTree({ frame, caller, tips }, code) {
  const firstCallee = new Int32Array(frame.length);
  const nextCallee = new Int32Array(frame.length).fill(NONE);
  let count = 0;
  for (const tip of tips) {
    for (let stack = tip; stack > ROOT && nextCallee[stack] === NONE; stack = caller[stack]) {
      nextCallee[stack] = firstCallee[caller[stack]];
      firstCallee[caller[stack]] = stack;
      count++;
    }
  }
  const [steps, frames, callers] = [0, 0, 0].map(() => new Int32Array(count));
  const numbers = new Int32Array(frame.length);
  // Stacks still to visit, the next on top. The method, negated, is above bit 32, for sorting.
  const waiting = new Float64Array(2 * count + 1);
  const depths = new Int32Array(count + 1);
  const [WORD, LAST] = [2 ** 32, code.methods.length];
  let [written, lastDepth] = [0, -1];
  for (let top = 1; top > 0; ) {
    const [depth, method] = [depths[top - 1], Math.floor(waiting[top - 1] / WORD)];
    let [from, end] = [top, top];
    for (
      ;
      from > 0 && depths[from - 1] === depth && Math.floor(waiting[from - 1] / WORD) === method;
      from--
    ) {
      const stack = waiting[from - 1] - method * WORD;
      if (stack !== ROOT) {
        steps[written] = from === top ? lastDepth + 2 - depth : 0;
        frames[written] = frame[stack];
        callers[written] = numbers[caller[stack]];
        numbers[stack] = ++written;
      }
      for (let callee = firstCallee[stack]; callee !== ROOT; callee = nextCallee[callee]) {
        waiting[end++] = (LAST - code.frameMethods[frame[callee]]) * WORD + callee;
      }
    }
    if (end - top > 1) waiting.subarray(top, end).sort();
    for (let at = top; at < end; at++, from++) {
      waiting[from] = waiting[at];
      depths[from] = depth + 1;
    }
    top = from;
    lastDepth = depth;
  }
  const made = new Stacks(
    code,
    { steps, frames, callers },
    tips.map((it) => (it === NONE ? ROOT : numbers[it])),
  );
  if (tips.includes(NONE)) made.keptTips = Uint8Array.from(tips, (it) => Number(it !== NONE));
  return made;
}
