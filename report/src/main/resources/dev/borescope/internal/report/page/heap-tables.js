// The tables of a heap: its classes and objects, and what has changed since an earlier dump.

import { address } from "./address.js";
import { changeCell, figure, share } from "./columns.js";
import { element } from "./dom.js";
import { unqualified } from "./heap-data.js";
import { signed, size } from "./numbers.js";
import { tablePanel } from "./table.js";

/**
 * @typedef {import("./heap-data.js").Heap} Heap
 * @typedef {import("./heap-data.js").HeapObject} HeapObject
 */

/**
 * Lists a class's objects, and shows the largest.
 * @param {Heap} heap
 * @param {string} name
 */
export function showClass({ objects }, name) {
  const [largest] = objects.filter((it) => isOf(it, name)).sort((a, b) => b.retained - a.retained);
  address.go({ view: "objects", class: name, "filter.objects": null, object: largest?.id ?? null });
}

/**
 * @param {HeapObject} object
 * @param {string} name
 */
function isOf({ title }, name) {
  return (
    title === name ||
    title.startsWith(`${name} "`) ||
    (name === "java.lang.Class" && title.startsWith("class "))
  );
}

/** @param {Heap} heap */
export function heapTables(heap) {
  const { data } = heap;
  const dump = data.growth ? "the later dump" : "the whole heap";
  /** @returns {import("./table.js").Content<import("./heap-data.js").ClassRow>} */
  const classes = () => ({
    columns: [
      { title: "Class", value: (it) => it[0] },
      figure("Objects", (it) => it[1], "COUNT"),
      share("Shallow", (it) => it[2], data.usedBytes, "BYTES", "The objects themselves"),
      share("Retained", (it) => it[3], data.usedBytes, "BYTES", "With all that only they keep"),
    ],
    rows: data.classes,
    order: "-Shallow",
    caption: `in ${dump}, whatever the zoom`,
    isChosen: ([name]) => name === address.get("class"),
    choose: ([name]) => showClass(heap, name),
  });
  /** @returns {import("./table.js").Content<HeapObject>} */
  const objects = () => {
    const name = address.get("class");
    const rows = heap.objects.filter((it) => name === "" || isOf(it, name));
    const all = data.classes.reduce(
      (sum, it) => sum + (name === "" || it[0] === name ? it[1] : 0),
      0,
    );
    return {
      columns: [
        {
          title: "Object",
          value: (it) => `${it.title} ${it.id} ${it.value}`.trim(),
          cell: (it) => [
            unqualified(it.title),
            " ",
            element("small", "", it.id),
            it.value && element("code", "", it.value),
          ],
        },
        { title: "Held by", value: heap.heldBy },
        share("Retained", (it) => it.retained, data.usedBytes, "BYTES"),
      ],
      rows,
      order: "-Retained",
      caption: `the page has ${rows.length.toLocaleString("en")} of ${all.toLocaleString("en")} in ${dump}: the largest, and their neighbours`,
      isChosen: ({ id }) => id === address.get("object"),
      choose: ({ id }) => address.go({ object: id }),
    };
  };
  return [tablePanel("classes", "Classes", classes), tablePanel("objects", "Objects", objects)];
}

/**
 * @param {Heap} heap
 * @param {NonNullable<import("./heap-data.js").HeapData["growth"]>} growth
 */
export function growthTables(heap, growth) {
  /** @param {number} bytes */
  const change = (bytes) => [changeCell(bytes, signed(bytes, size))];
  /** @returns {import("./table.js").Content<import("./heap-data.js").HolderRow>} */
  const holders = () => ({
    columns: [
      { title: "Holder", value: (it) => it[0] },
      { title: "Holds", value: (it) => it[1], cell: (it) => unqualified(it[1]) },
      figure("Objects before", (it) => it[3], "COUNT"),
      figure("After", (it) => it[4], "COUNT"),
      { title: "Retained", value: (it) => it[5], cell: (it) => change(it[5]) },
    ],
    rows: growth.holders,
    order: "-Retained",
    caption: "between the two whole heaps",
    isChosen: ([, , id]) => id !== "" && id === address.get("object"),
    choose: ([, type, id]) => (id === "" ? showClass(heap, type) : address.go({ object: id })),
  });
  /** @returns {import("./table.js").Content<import("./heap-data.js").ChangeRow>} */
  const classes = () => ({
    columns: [
      { title: "Class", value: (it) => it[0] },
      figure("Objects before", (it) => it[1], "COUNT"),
      figure("After", (it) => it[2], "COUNT"),
      figure("Bytes before", (it) => it[3], "BYTES"),
      figure("Bytes after", (it) => it[4], "BYTES"),
      { title: "Change", value: (it) => it[4] - it[3], cell: (it) => change(it[4] - it[3]) },
    ],
    rows: growth.classes,
    order: "-Change",
    caption: "between the two whole heaps",
    choose: ([name]) => showClass(heap, name),
  });
  return [
    tablePanel("holders", "Growth by holder", holders),
    tablePanel("changes", "Growth by class", classes),
  ];
}
