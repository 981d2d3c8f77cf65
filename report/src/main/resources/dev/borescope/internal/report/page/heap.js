// The page of a heap dump, or of two: connects its parts to the address and the keyboard.

import { address, changeTest } from "./address.js";
import { copy } from "./clipboard.js";
import { Diagnosis, withLinks } from "./diagnosis.js";
import { button, byId, element, refill } from "./dom.js";
import { FlamePanel } from "./flame-panel.js";
import { fieldName, readHeap, unqualified } from "./heap-data.js";
import { describeObject } from "./heap-object.js";
import { growthTables, heapTables, showClass } from "./heap-tables.js";
import { amount, percent, setUnit, signed, size } from "./numbers.js";
import { matcherFor, SearchBox } from "./search.js";
import { fillList, fillTerms, onClick, showPanel, start } from "./shell.js";
import { NONE, ROOT } from "./stacks.js";

const LARGEST_CHANGES = 6;

const heap = readHeap(JSON.parse(byId("data", HTMLElement).textContent));
const { data, view } = heap;
const hasQuery = changeTest();
setUnit("BYTES");

const items =
  data.suspects ??
  (data.growth?.holders ?? [])
    .slice(0, LARGEST_CHANGES)
    .map(([holder, type, id, before, after, change]) => ({
      text: `${signed(change, size)} under ${holder}`,
      evidence: [
        `${type}: from ${before.toLocaleString("en")} to ${after.toLocaleString("en")}. ${id}`,
      ],
      id,
    }));
/** @param {string} id */
const leadOf = (id) => (heap.byId.has(id) ? () => address.go({ object: id }) : undefined);
const diagnosis = new Diagnosis(
  items,
  data.growth
    ? "No holder changed by much."
    : "No suspect. A small leak shows only by growing: take another dump later, and use 'heap diff'.",
  (index) => address.go(findingChanges(index)),
  (lines) =>
    lines.map((line) =>
      element(
        "p",
        line.startsWith(" ") ? "indented" : "",
        ...withLinks(line.trim(), /(0x[\da-f]+)/, leadOf),
      ),
    ),
);
const flame = new FlamePanel(view, {
  line: describe,
  details: (node) => [element("p", "", describe(node))],
  choose: (node) => address.go(boxChanges(node)),
});
const graph = {
  id: "flame",
  title: data.growth ? "Later heap" : "Retained sizes",
  element: flame.element,
  render: () => flame.render(),
};
const panels = [
  ...(data.growth ? growthTables(heap, data.growth) : []),
  graph,
  ...heapTables(heap),
];
const search = new SearchBox(find);

/** @param {number} node */
function boxName(node) {
  const [, , field, title, id] = data.boxes[node - 1];
  const owner = data.boxes[view.tree.parentOf(node) - 1];
  return `${owner && field ? `${fieldName(owner[3], field)}: ` : ""}${title} ${id}`;
}

/** @param {number} node */
function describe(node) {
  if (node === NONE)
    return "Width is retained size, and holders are above. Click a box to zoom, and to see its largest object.";
  const retained = `${amount(view.tree.totalOf(node))} (${percent(view.tree.totalOf(node), data.usedBytes)})`;
  if (node === ROOT) return `All roots retain ${retained}`;
  const [, , , , , objects, shallow] = data.boxes[node - 1];
  const count = objects > 1 ? `, the largest of ${objects.toLocaleString("en")}` : "";
  return `${boxName(node)}${count}: ${retained} retained, ${amount(shallow)} shallow`;
}

/** @param {number} node */
function boxChanges(node) {
  return { view: "flame", zoom: view.pathTo(node), object: data.boxes[node - 1]?.[4] ?? null };
}

/**
 * The box whose largest object has an id, or ROOT.
 * @param {string} id
 */
function nodeOf(id) {
  return 1 + data.boxes.findIndex((box) => box[4] === id);
}

/** @param {number} index */
function findingChanges(index) {
  const { id } = items[index];
  const place = data.growth ? { view: "holders" } : boxChanges(nodeOf(id));
  return { ...address.without("filter.", "q"), ...place, finding: index + 1, object: id };
}

/**
 * @param {import("./search.js").Matcher} matches
 * @returns {import("./search.js").Hit[][]}
 */
function find(matches) {
  const nodes = data.boxes.map((_, at) => at + 1).filter((node) => view.found?.[node - 1]);
  const largest = [...heap.objects].sort((a, b) => b.retained - a.retained);
  /** @type {Map<string, import("./search.js").Hit>} */
  const fields = new Map();
  for (const { id, title, members } of largest) {
    for (const { name, text } of members) {
      const full = fieldName(title, name);
      const found = matches(full)
        ? full
        : data.hasValues && matches(text)
          ? `${full} = ${text}`
          : "";
      if (found && !fields.has(found))
        fields.set(found, { what: "field", text: found, go: () => address.go({ object: id }) });
    }
  }
  const classes = data.classes
    .filter(([name]) => matches(name))
    .map(([name]) => ({ what: "class", text: name, go: () => showClass(heap, name) }));
  return [
    nodes
      .sort((a, b) => view.tree.totalOf(b) - view.tree.totalOf(a))
      .map((node) => ({
        what: size(view.tree.totalOf(node)),
        text: boxName(node),
        go: () => address.go(boxChanges(node)),
      })),
    classes,
    [...fields.values()],
    largest
      .filter(({ id, title, value }) => [id, title, value].some(matches))
      .map(({ id, title, value }) => ({
        what: "object",
        text: `${unqualified(title)} ${id} ${value}`,
        go: () => address.go({ object: id }),
      })),
    diagnosis.find(matches),
  ];
}

function render() {
  if (hasQuery(address.get("q"))) {
    const matches = matcherFor(address.get("q"));
    view.highlight(
      matches && Uint8Array.from(data.boxes, (_, at) => Number(matches(boxName(at + 1)))),
    );
  }
  view.zoomAlong(address.get("zoom"));
  view.picked = nodeOf(address.get("object")) - 1;
  const shown = panels.find(({ id }) => id === address.get("view")) ?? panels[0];
  const name = shown.id === "objects" ? address.get("class") : "";
  const bytes = view.foundAmount();
  const found =
    bytes > 0
      ? `Matches in the graph retain ${amount(bytes)} (${percent(bytes, data.usedBytes)})`
      : "No match in the graph";
  const every = button("link", () => address.go({ class: null }), "Show every class");
  byId("matched", HTMLElement).replaceChildren(
    ...(name ? [`${name} `, every] : shown === graph && view.found ? [found] : []),
  );
  byId("reset", HTMLElement).hidden = shown !== graph || view.zoom === ROOT;
  byId("tools", HTMLElement).hidden = shown !== graph && name === "";
  flame.showLegend(view.code.kinds);
  diagnosis.render();
  search.render();
  refill(byId("inspector", HTMLElement), describeObject(heap, address.get("object")));
  showPanel(panels, shown);
}

/** @param {1 | -1} step */
function zoomToMatch(step) {
  const node = flame.nextMatch(step);
  if (node !== undefined) address.go(boxChanges(node));
}

function copyName() {
  const title =
    flame.cursor > ROOT
      ? data.boxes[flame.cursor - 1][3]
      : heap.byId.get(address.get("object"))?.title;
  if (title) copy(title);
}

byId("headline", HTMLElement).textContent = byId("headline", HTMLElement).title = data.headline;
byId("findings-title", HTMLElement).textContent = data.growth ? "Largest changes" : "Suspects";
byId("facts-title", HTMLElement).textContent = data.growth ? "The later dump" : "The dump";
byId("inspector", HTMLElement).hidden = false;
for (const tool of ["fold", "invert", "tiers"]) byId(`${tool}-tool`, HTMLElement).hidden = true;
fillList("warnings", [...data.warnings, ...(data.notes ?? [])]);
fillTerms(byId("facts", HTMLElement), data.facts);
onClick("reset", () => address.go({ zoom: null }));
start(
  data.title,
  [
    ["n", "zooms to the next match, the widest first", () => zoomToMatch(1)],
    ["N", "zooms to the match before", () => zoomToMatch(-1)],
    ["c", "copies the name of the class or the row", copyName],
    [
      "Escape",
      "undoes the zoom, then the search",
      () => address.go(address.has("zoom") ? { zoom: null } : { q: null }),
    ],
  ],
  render,
  () => address.amend(items.length > 0 ? findingChanges(0) : { view: panels[0].id }),
);
