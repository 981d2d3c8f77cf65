// What HeapPage.java wrote, with names for its columns.

import { Code } from "./code.js";
import { NONE, ROOT, Stacks } from "./stacks.js";
import { View } from "./view.js";

/**
 * @typedef {[depth: number, kind: string, field: string, title: string, id: string,
 *   objects: number, shallow: number, own: number]} Box like objects, in preorder
 * @typedef {[name: string, objects: number, shallow: number, retained: number]} ClassRow
 * @typedef {[holder: string, type: string, id: string, before: number, after: number, change: number]} HolderRow
 * @typedef {[name: string, before: number, after: number, bytesBefore: number, bytesAfter: number]} ChangeRow
 * @typedef {[id: string, title: number, shallow: number, retained: number, size: number, value: number,
 *   holder: number, reference: number, skipped: number, members: number[]]} ObjectRow as in Excerpt.java
 *
 * @typedef {object} HeapData
 * @property {string} title
 * @property {string} headline
 * @property {string} file
 * @property {string[]} warnings
 * @property {string[]} [notes]
 * @property {boolean} hasValues
 * @property {number} usedBytes
 * @property {[string, string][]} facts
 * @property {{text: string, evidence: string[], id: string}[]} [suspects]
 * @property {{holders: HolderRow[], classes: ChangeRow[]}} [growth]
 * @property {Box[]} boxes
 * @property {ClassRow[]} classes
 * @property {ObjectRow[]} objects
 * @property {string[]} texts
 *
 * @typedef {ReturnType<typeof readHeap>} Heap
 * @typedef {Heap["objects"][number]} HeapObject
 */

/** @type {[id: string, label: string][]} */
const KINDS = [
  ["application", "application"],
  ["library", "JDK or library"],
  ["array", "array"],
  ["statics", "static fields of a class"],
  ["thread", "all roots"],
];

/** @param {HeapData} data */
export function readHeap(data) {
  const { texts } = data;
  const objects = data.objects.map(
    ([id, title, shallow, retained, size, value, holder, reference, skipped, members]) => ({
      id,
      title: texts[title],
      shallow,
      retained,
      size,
      value: texts[value],
      holder,
      reference: texts[reference],
      skipped,
      members: Array.from({ length: members.length / 3 }, (_, at) => ({
        name: texts[members[3 * at]],
        target: members[3 * at + 1],
        text: texts[members[3 * at + 2]],
      })),
    }),
  );
  return {
    data,
    objects,
    view: boxesAsView(data),
    byId: new Map(objects.map((it) => [it.id, it])),
    /** @param {{holder: number, reference: string}} object */
    heldBy: ({ holder, reference }) =>
      holder === NONE ? `a root (${reference})` : fieldName(objects[holder].title, reference),
  };
}

/**
 * As in shop.Cart.items, for a static field too.
 * @param {string} owner its title
 * @param {string} field
 */
export function fieldName(owner, field) {
  return owner.replace(/^class | ".*/g, "") + (/^[[<]/.test(field) ? ` ${field}` : `.${field}`);
}

/** @param {string} title */
export function unqualified(title) {
  return title.replace(/^(class )?[^ ]*\.(?=[^ .]*( "|$))/, "$1");
}

/**
 * Box n becomes node n + 1, with method and frame n. What no box holds is the root's own.
 * @param {HeapData} data
 */
function boxesAsView({ boxes, usedBytes }) {
  const numbers = [...boxes.keys()];
  /** @param {Box} box */
  const nameOf = ([, , field, title, , objects]) =>
    (field === "" || field === "[]" ? "" : `${field}: `) +
    (objects > 1 ? `${objects.toLocaleString("en")} × ` : "") +
    unqualified(title);
  const code = new Code(
    { kinds: KINDS, methods: boxes.map((box) => [nameOf(box), "", 0]) },
    {
      frameMethods: numbers,
      frameLines: [],
      frameKinds: boxes.map(([, kind]) => KINDS.findIndex(([id]) => id === kind)),
    },
  );
  const steps = boxes.map(([depth], at) => (boxes[at - 1]?.[0] ?? 0) + 2 - depth);
  const view = new View(
    new Stacks(
      code,
      { steps, frames: numbers },
      Int32Array.from([ROOT, ...numbers.map((it) => it + 1)]),
    ),
  );
  const owns = boxes.map((box) => box[7]);
  view.sums.values.set([owns.reduce((rest, own) => rest - own, usedBytes), ...owns]);
  view.sums.addUp();
  return view;
}
