// Some amounts, added up over the tree of stacks.

import { ROOT } from "./stacks.js";

export class Sums {
  /** @param {import("./stacks.js").Stacks} stacks */
  constructor(stacks) {
    this.stacks = stacks;
    /** The input, by tip. Change it, then call addUp. */
    this.values = new Float64Array(stacks.tips.length);
    this.counts = new Float64Array(stacks.tips.length);
    /** With all that it calls. */
    this.byStack = new Float64Array(stacks.frame.length);
    // By node.
    this.self = new Float64Array(stacks.size);
    this.total = new Float64Array(stacks.size);
  }

  addUp() {
    const { tips, node, caller } = this.stacks;
    const { values, byStack, self, total } = this;
    byStack.fill(0);
    self.fill(0);
    total.fill(0);
    for (let tip = 0; tip < tips.length; tip++) {
      byStack[tips[tip]] += values[tip];
      self[node[tips[tip]]] += values[tip];
    }
    for (let stack = byStack.length - 1; stack > ROOT; stack--) {
      const value = byStack[stack];
      byStack[caller[stack]] += value;
      total[node[stack]] += value;
    }
    total[ROOT] = byStack[ROOT];
  }
}
