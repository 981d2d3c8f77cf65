// The stacks of every kind, decoded from what StackData.java wrote. Stacks that differ only in lines
// or in how they were compiled make one node. There may be millions, so both live in typed arrays,
// callers first: a node's subtree is the range from it up to its end.

/** The node and the stack above all others. */
export const ROOT = 0;
export const NONE = -1;

// Where a method is from. Anything less is not Java, and a library comes after the JDK.
export const NATIVE_METHOD = 1;
export const JDK = 2;
export const APPLICATION = 4;

export class Stacks {
  /**
   * @param {Omit<import("./data.js").Code, "stacks">} code
   * @param {Record<string, ArrayLike<number>>} columns
   */
  constructor(code, columns) {
    this.kinds = code.kinds.map(([id, label]) => ({ id, label }));
    this.methods = code.methods.map(([name, file, origin]) => ({ name, file, origin }));
    this.methods.push({ name: "all", file: "", origin: 0 });
    this.frameMethods = new Int32Array(columns.frameMethods);
    this.frameLines = new Int32Array(columns.frameLines);
    this.frameKinds = new Int32Array(columns.frameKinds);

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
    this.size = this.#link(new Int32Array(columns.steps), new Int32Array(columns.parents));
    this.#findEnds();

    /** The stacks that events end in. */
    this.tips = new Int32Array(columns.tips);
    for (let tip = 1; tip < this.tips.length; tip++) this.tips[tip] += this.tips[tip - 1];
  }

  /** @param {number} stack */
  methodAt(stack) {
    return this.method[this.node[stack]];
  }

  /** @param {number} stack */
  lineAt(stack) {
    return this.frameLines[this.frame[stack]];
  }

  /** @param {number} stack */
  kindAt(stack) {
    return this.frameKinds[this.frame[stack]];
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
    const { frame, frameMethods, caller, method, depth, parent, firstStack } = this;
    method[ROOT] = this.methods.length - 1;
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
      caller[stack] = first + (hasSeveral ? parents[parentsRead++] : 0);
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
