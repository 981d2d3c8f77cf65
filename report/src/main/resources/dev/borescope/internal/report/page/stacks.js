// The stacks of every kind, decoded from what StackData.java wrote. Stacks that differ only in lines
// or in how they were compiled make one node. There may be millions, so both live in typed arrays,
// callers first: a node's subtree is the range from it up to its end.

/** The node and the stack above all others. */
export const ROOT = 0;
export const NONE = -1;

export class Stacks {
  /** @type {Uint8Array | null} by tip: 0 if a transform has left it out; null if none is */
  keptTips = null;

  /**
   * @param {import("./code.js").Code} code
   * @param {Record<string, ArrayLike<number>>} columns steps, frames, and parents or else callers
   * @param {Int32Array} tips the stacks that events end in
   */
  constructor(code, columns, tips) {
    this.code = code;
    this.tips = tips;
    const stackCount = columns.steps.length + 1;
    // By stack.
    this.frame = new Int32Array(stackCount);
    this.frame.set(columns.frames, 1);
    this.caller = new Int32Array(stackCount);
    this.node = new Int32Array(stackCount);
    // By node. There are no more of them than of stacks.
    this.method = new Int32Array(stackCount);
    this.depth = new Int32Array(stackCount);
    this.parent = new Int32Array(stackCount);
    this.end = new Int32Array(stackCount);
    this.firstStack = new Int32Array(stackCount + 1);
    this.size = this.#link(new Int32Array(columns.steps), new Int32Array(columns.parents ?? 0));
    if (columns.callers) this.caller.set(columns.callers, 1);
    this.#findEnds();
  }

  /**
   * By tip: 1 if its stack has one of some frames.
   * @param {Uint8Array} frames
   */
  tipsThrough(frames) {
    const { frame, caller, tips } = this;
    const has = new Uint8Array(frame.length);
    for (let stack = 1; stack < has.length; stack++)
      has[stack] = frames[frame[stack]] | has[caller[stack]];
    const found = new Uint8Array(tips.length);
    for (let tip = 0; tip < tips.length; tip++) found[tip] = has[tips[tip]];
    return found;
  }

  /** @param {number} stack */
  methodAt(stack) {
    return this.method[this.node[stack]];
  }

  /** @param {number} stack */
  lineAt(stack) {
    return this.code.frameLines[this.frame[stack]];
  }

  /** @param {number} stack */
  kindAt(stack) {
    return this.code.frameKinds[this.frame[stack]];
  }

  /**
   * Whether a tip's stack goes through a node.
   * @param {number} tip
   * @param {number} top
   */
  isUnder(tip, top) {
    const node = this.node[this.tips[tip]];
    return node >= top && node < this.end[top];
  }

  /**
   * Returns the number of nodes.
   * @param {Int32Array} steps
   * @param {Int32Array} parents
   */
  #link(steps, parents) {
    const { frame, caller, method, depth, parent, firstStack } = this;
    const { frameMethods, rootMethod } = this.code;
    method[ROOT] = rootMethod;
    parent[ROOT] = NONE;
    const path = [ROOT];
    let node = ROOT;
    let parentsRead = 0;
    for (let stack = 1; stack <= steps.length; stack++) {
      if (steps[stack - 1] > 0) {
        node++;
        depth[node] = depth[node - 1] + 2 - steps[stack - 1];
        parent[node] = path[depth[node] - 1];
        path[depth[node]] = node;
        method[node] = frameMethods[frame[stack]];
        firstStack[node] = stack;
      }
      this.node[stack] = node;
      const first = firstStack[parent[node]];
      const hasSeveral = firstStack[parent[node] + 1] - first > 1;
      caller[stack] =
        first + (hasSeveral && parentsRead < parents.length ? parents[parentsRead++] : 0);
    }
    firstStack[node + 1] = steps.length + 1;
    return node + 1;
  }

  #findEnds() {
    const { size, parent, end } = this;
    for (let node = size - 1; node > ROOT; node--) {
      end[node] ||= node + 1;
      end[parent[node]] ||= end[node];
    }
    end[ROOT] = size;
  }
}
