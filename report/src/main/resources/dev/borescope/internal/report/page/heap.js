// The page of a heap dump: the dominator tree as a flame graph, and the table of classes.

import { byId, element, followTheme, swatch } from "./dom.js";
import { FlamePanel } from "./flame-panel.js";
import { amount, percent, setUnit } from "./numbers.js";
import { NONE, ROOT, Stacks } from "./stacks.js";
import { View } from "./view.js";

/**
 * @typedef {[depth: number, kind: number, field: string, title: string, id: string,
 *   objects: number, shallow: number, own: number]} HeapBox like objects, in preorder
 * @typedef {[name: string, objects: number, shallow: number, retained: number]} ClassRow
 * @typedef {{kinds: [string, string][], usedBytes: number, boxes: HeapBox[], classes: ClassRow[]}} HeapData
 */

const FIRST_CLASSES = 25;
const MORE_CLASSES = 200;

/** @type {HeapData} */
const data = JSON.parse(byId("data", HTMLElement).textContent);
const searchBox = byId("search", HTMLInputElement);
const resetButton = byId("reset", HTMLButtonElement);
setUnit("BYTES");
const view = boxesAsView();
const flame = new FlamePanel(view, {
  line: describe,
  details: (node) => [element("p", "", describe(node))],
  onZoom: zoomTo,
});
/** @type {1 | 2 | 3} */
let sortedColumn = 2;
let classLimit = FIRST_CLASSES;

/** Box n becomes node n + 1, with method n. What no box holds is the root's own. */
function boxesAsView() {
  const { boxes, kinds } = data;
  const numbers = [...boxes.keys()];
  const stacks = new Stacks(
    { kinds, methods: boxes.map((box) => [shortName(box), "", 0]) },
    {
      frameMethods: numbers,
      frameLines: [],
      frameKinds: boxes.map(([, kind]) => kind),
      steps: boxes.map(([depth], at) => (boxes[at - 1]?.[0] ?? 0) + 2 - depth),
      frames: numbers,
      parents: [],
      tips: [ROOT, ...boxes.map(() => 1)],
    },
  );
  const made = new View(stacks);
  const owns = boxes.map((box) => box[7]);
  made.sums.values.set([owns.reduce((rest, own) => rest - own, data.usedBytes), ...owns]);
  made.sums.addUp();
  return made;
}

/** @param {HeapBox} box */
function shortName([, , field, title, , objects]) {
  const unqualified = title.replace(/^(class )?[^ ]*\.(?=[^ .]*( "|$))/, "$1");
  const count = objects > 1 ? `${objects.toLocaleString("en")} × ` : "";
  return (field === "" || field === "[]" ? "" : `${field}: `) + count + unqualified;
}

/** @param {number} node */
function describe(node) {
  if (node === NONE) return "Width is retained size, and holders are above. Click a box to zoom.";
  const size = `${amount(view.tree.totalOf(node))} (${percent(view.tree.totalOf(node), data.usedBytes)})`;
  if (node === ROOT) return `All roots retain ${size}`;
  const [, , field, title, id, objects, shallow] = data.boxes[node - 1];
  const which = objects > 1 ? `${objects.toLocaleString("en")} objects, the largest ${id}` : id;
  return `${field} ${title}: ${size} retained, ${amount(shallow)} shallow; ${which}`.trim();
}

/** @param {number} node */
function zoomTo(node) {
  view.zoom = node;
  resetButton.disabled = node === ROOT;
  flame.showZoom();
}

/** @param {string} text */
function isFound(text) {
  return text.toLowerCase().includes(searchBox.value.trim().toLowerCase());
}

function search() {
  const isEmpty = searchBox.value.trim() === "";
  view.highlight(isEmpty ? null : data.boxes.map((box) => isFound(box[2]) || isFound(box[3])));
  const bytes = view.matched();
  const found = `Matches in the graph retain ${amount(bytes)} (${percent(bytes, data.usedBytes)})`;
  byId("matched", HTMLOutputElement).value = isEmpty
    ? ""
    : bytes === 0
      ? "No match in the graph"
      : found;
  flame.showMatches();
  renderClasses();
}

function renderClasses() {
  const listed = data.classes
    .filter(([name]) => isFound(name))
    .sort((a, b) => b[sortedColumn] - a[sortedColumn]);
  const rows = listed.slice(0, classLimit).map(([name, objects, shallow, retained]) => {
    const count = element("td", "", objects.toLocaleString("en"));
    return element(
      "tr",
      "method",
      count,
      sizeCell(shallow),
      sizeCell(retained),
      element("td", "name", name),
    );
  });
  byId("classes", HTMLElement).replaceChildren(...rows);
  const more = byId("more", HTMLElement);
  more.hidden = rows.length === listed.length;
  more.textContent = `Show more of ${listed.length.toLocaleString("en")}`;
}

/** @param {number} bytes */
function sizeCell(bytes) {
  const cell = element("td", "share", amount(bytes));
  cell.style.setProperty("--share", `${(100 * bytes) / data.usedBytes}%`);
  return cell;
}

function listenToControls() {
  searchBox.addEventListener("input", search);
  resetButton.addEventListener("click", () => zoomTo(ROOT));
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") zoomTo(ROOT);
  });
  for (const column of /** @type {const} */ ([1, 2, 3])) {
    byId(`by-${column}`, HTMLElement).addEventListener("click", () => {
      byId(`by-${sortedColumn}`, HTMLElement).ariaSort = null;
      byId(`by-${column}`, HTMLElement).ariaSort = "descending";
      sortedColumn = column;
      renderClasses();
    });
  }
  byId("more", HTMLElement).addEventListener("click", () => {
    classLimit += MORE_CLASSES;
    renderClasses();
  });
}

for (const [id, label] of [...data.kinds, ["match", "match"]]) {
  byId("legend", HTMLElement).append(element("li", "", swatch(id), label));
}
followTheme(() => flame.layOut());
listenToControls();
renderClasses();
zoomTo(ROOT);
