// The page of a heap dump: the dominator tree as a flame graph, and the table of classes.

import { amount, byId, element, percent, setUnit, swatch } from "./dom.js";
import { Flame } from "./flame.js";
import { NONE, Profile, ROOT } from "./profile.js";
import { View } from "./view.js";

/**
 * @typedef {[depth: number, kind: number, field: string, title: string, id: string,
 *   objects: number, shallow: number, own: number]} HeapBox like objects, in preorder
 * @typedef {[name: string, objects: number, shallow: number, retained: number]} ClassRow
 * @typedef {{kinds: [string, string][], usedBytes: number, boxes: HeapBox[], classes: ClassRow[]}} HeapData
 */

const FIRST_CLASSES = 25;
const MORE_CLASSES = 200;
const ROWS_BELOW_ZOOM = 24;

/** @type {HeapData} */
const data = JSON.parse(byId("data", HTMLElement).textContent);
const searchBox = byId("search", HTMLInputElement);
const resetButton = byId("reset", HTMLButtonElement);
const statusLine = byId("status", HTMLElement);
setUnit("BYTES");
const view = new View(asProfile());
const flame = new Flame(view);
/** @type {1 | 2 | 3} */
let sortedColumn = 2;
let classLimit = FIRST_CLASSES;

/** Box n becomes node n + 1 and method n, in the numbers that a profile is decoded from. */
function asProfile() {
  const { boxes } = data;
  const nodes = boxes.flatMap(([depth, kind], at) => [
    (boxes[at - 1]?.[0] ?? 0) + 1 - depth,
    at,
    1 << kind,
  ]);
  const rest = boxes.reduce((bytes, box) => bytes - box[7], data.usedBytes);
  const numbers = [...nodes, ROOT, 0, rest, ...boxes.flatMap((box, at) => [at + 1, 0, box[7]])];
  let next = 0;
  const shape = {
    kinds: data.kinds.map(([id, label]) => ({ id, label })),
    methods: boxes.map((box) => ({ name: shortName(box), file: "", isJava: false })),
    nodeCount: boxes.length,
    rowCount: boxes.length + 1,
  };
  return new Profile(shape, () => numbers[next++]);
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
  const size = `${amount(view.total[node])} (${percent(view.total[node], data.usedBytes)})`;
  if (node === ROOT) return `All roots retain ${size}`;
  const [, , field, title, id, objects, shallow] = data.boxes[node - 1];
  const which = objects > 1 ? `${objects.toLocaleString("en")} objects, the largest ${id}` : id;
  return `${field} ${title}: ${size} retained, ${amount(shallow)} shallow; ${which}`.trim();
}

/** @param {number} node */
function moveCursor(node) {
  flame.cursor = node;
  flame.draw();
  statusLine.textContent = describe(node === NONE && view.zoom !== ROOT ? view.zoom : node);
  flame.canvas.title = node === NONE ? "" : describe(node);
}

/** @param {number} node */
function zoomTo(node) {
  view.zoom = node;
  resetButton.disabled = node === ROOT;
  flame.layOut();
  moveCursor(node === ROOT ? NONE : node);
  flame.reveal(node, ROWS_BELOW_ZOOM);
}

/** @param {string} text */
function isFound(text) {
  return text.toLowerCase().includes(searchBox.value.trim().toLowerCase());
}

function search() {
  const isEmpty = searchBox.value.trim() === "";
  view.highlight(isEmpty ? null : data.boxes.map((box) => isFound(box[2]) || isFound(box[3])));
  const bytes = view.matched[ROOT];
  const found = `Matches in the graph retain ${amount(bytes)} (${percent(bytes, data.usedBytes)})`;
  byId("matched", HTMLOutputElement).value = isEmpty
    ? ""
    : bytes === 0
      ? "No match in the graph"
      : found;
  flame.layOut();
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

function listenToGraph() {
  const { canvas, scroller } = flame;
  canvas.addEventListener("mousemove", (event) => moveCursor(flame.nodeAt(event)));
  canvas.addEventListener("mouseleave", () => moveCursor(NONE));
  canvas.addEventListener("click", (event) => {
    if (flame.nodeAt(event) !== NONE) zoomTo(flame.nodeAt(event));
  });
  canvas.addEventListener("keydown", (event) => {
    if (event.key.startsWith("Arrow")) {
      moveCursor(flame.cursor === NONE ? view.zoom : flame.beside(event.key));
      flame.reveal(flame.cursor, 1);
      event.preventDefault();
    } else if (event.key === "Enter" && flame.cursor !== NONE) {
      zoomTo(flame.cursor);
    }
  });
  scroller.addEventListener("scroll", () => flame.draw());
  new ResizeObserver(() => requestAnimationFrame(() => flame.layOut())).observe(statusLine);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => flame.layOut());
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
listenToGraph();
listenToControls();
renderClasses();
zoomTo(ROOT);
