// The call tree, decoded from what FlameData.java wrote. It may have millions of nodes, so they
// live in typed arrays, callers first: a node's subtree is the range from it up to its end.

/**
 * @typedef {{id: string, label: string}} Kind
 * @typedef {{name: string, file: string, isJava: boolean}} Method
 * @typedef {{label: string, groups: number[]}} Filter
 * @typedef {{kind: number, thousandths: number}} KindShare
 * @typedef {object} Sides the two profiles of a comparison
 * @property {number[]} before its groups
 * @property {number[]} after
 * @property {number} beforeWeight the amount that one sample stands for
 * @property {number} afterWeight
 * @property {number} deviations
 * @typedef {object} Data
 * @property {Sides} [diff]
 * @property {Kind[]} kinds
 * @property {Method[]} methods
 * @property {string} unit
 * @property {string} width what a frame's width stands for
 * @property {string} labelsTitle
 * @property {Filter[]} threadFilters
 * @property {Filter[]} labelFilters
 * @property {number} nodeCount
 * @property {number} rowCount
 * @property {string} tree
 */

/** The node above every stack. */
export const ROOT = 0;
export const NONE = -1;

export class Profile {
  /**
   * @param {Pick<Data, "kinds" | "methods" | "nodeCount" | "rowCount">} data
   * @param {() => number} next gives the next number of the tree
   */
  constructor(data, next) {
    this.kinds = data.kinds;
    this.methods = [...data.methods, { name: "all", file: "", isJava: false }];
    this.size = data.nodeCount + 1;
    this.method = new Int32Array(this.size);
    this.depth = new Int32Array(this.size);
    this.parent = new Int32Array(this.size);
    this.end = new Int32Array(this.size);
    /** The kind that a node had for most of its time. */
    this.kind = new Uint8Array(this.size);
    /** @type {Map<number, KindShare[]>} for the nodes that had several kinds, the largest first */
    this.mixedKinds = new Map();
    /** @type {Set<number>} */
    this.kindsSeen = new Set();
    this.#readNodes(next);
    this.rows = Array.from({ length: data.rowCount }, () => ({
      node: next(),
      group: next(),
      value: next(),
    }));
  }

  /** @param {number} node */
  methodOf(node) {
    return this.methods[this.method[node]];
  }

  /** @param {() => number} next */
  #readNodes(next) {
    const { size, method, depth, parent, end } = this;
    method[ROOT] = this.methods.length - 1;
    parent[ROOT] = NONE;
    this.kind[ROOT] = this.kinds.findIndex((kind) => kind.id === "thread");
    const path = [ROOT];
    let allKinds = 0;
    for (let node = 1; node < size; node++) {
      depth[node] = depth[node - 1] + 1 - next();
      parent[node] = path[depth[node] - 1];
      path[depth[node]] = node;
      method[node] = next();
      const kinds = next();
      allKinds |= kinds;
      const isMixed = (kinds & (kinds - 1)) !== 0;
      this.kind[node] = isMixed ? this.#readMix(node, kinds, next) : 31 - Math.clz32(kinds);
    }
    for (let node = size - 1; node > ROOT; node--) {
      end[node] ||= node + 1;
      end[parent[node]] ||= end[node];
    }
    end[ROOT] = size;
    this.kindsSeen = new Set(this.#kindsIn(allKinds));
  }

  /**
   * @param {number} node
   * @param {number} kinds
   * @param {() => number} next
   */
  #readMix(node, kinds, next) {
    const shares = this.#kindsIn(kinds).map((kind) => ({ kind, thousandths: next() }));
    shares.sort((a, b) => b.thousandths - a.thousandths);
    this.mixedKinds.set(node, shares);
    return shares[0].kind;
  }

  /** @param {number} bits */
  #kindsIn(bits) {
    return [...this.kinds.keys()].filter((kind) => bits & (1 << kind));
  }
}

/** @param {Data} data */
export async function decodeProfile(data) {
  const text = atob(data.tree);
  const packed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let at = 0;
  // Times exceed 32 bits, so this multiplies where a decoder would shift.
  return new Profile(data, () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = bytes[at++];
      value += (byte & 127) * scale;
      if (!(byte & 128)) return value;
    }
  });
}
