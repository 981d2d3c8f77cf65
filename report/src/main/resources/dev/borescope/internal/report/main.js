// Connects the controls to the view, the graph and the table.

import { CHANGES, Comparison } from "./change.js";
import { amount, byId, element, percent, setUnit, swatch } from "./dom.js";
import { Flame } from "./flame.js";
import { decodeProfile, NONE, ROOT } from "./profile.js";
import { MethodTable } from "./table.js";
import { describeNode, hideTooltip, showTooltip } from "./tooltip.js";
import { findMethods, View } from "./view.js";

const ROWS_BELOW_ZOOM = 24;

const searchBox = byId("search", HTMLInputElement);
const threadChoice = byId("threads", HTMLSelectElement);
const labelChoice = byId("label", HTMLSelectElement);
const resetButton = byId("reset", HTMLButtonElement);
const matchedLine = byId("matched", HTMLOutputElement);
const statusLine = byId("status", HTMLElement);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** @type {import("./profile.js").Data} */
const data = JSON.parse(byId("data", HTMLElement).textContent);
setUnit(data.unit);
const profile = await decodeProfile(data);
const view = new View(profile);
if (data.diff) view.comparison = new Comparison(profile, data.diff);
/** In a comparison, the choice of label picks the side that gives the widths. */
const labelFilters = data.diff
  ? [
      { label: "Widths and methods: after", groups: data.diff.after },
      { label: "Widths and methods: before", groups: data.diff.before },
    ]
  : data.labelFilters;
const flame = new Flame(view);
const table = new MethodTable(view, selectMethod);

function fillControls() {
  const kinds = profile.kinds.filter(
    ({ id }, kind) => profile.kindsSeen.has(kind) || id === "thread",
  );
  for (const { id, label } of [...(data.diff ? CHANGES : kinds), { id: "match", label: "match" }]) {
    const item = element("li", "", swatch(id), label);
    // The graph's root takes its colour from here, whether or not any stack does.
    item.hidden = id === "thread" && !profile.kindsSeen.has(profile.kind[ROOT]);
    byId("legend", HTMLElement).append(item);
  }
  data.threadFilters.forEach(({ label }, index) => {
    threadChoice.add(new Option(label, String(index)));
  });
  labelChoice.hidden = labelFilters.length === 0;
  labelChoice.ariaLabel = data.diff ? "Side" : data.labelsTitle;
  if (!data.diff) labelChoice.add(new Option(`All ${data.labelsTitle.toLowerCase()}`, ""));
  labelFilters.forEach(({ label }, index) => {
    labelChoice.add(new Option(label, String(index)));
  });
}

/**
 * @param {HTMLSelectElement} choice
 * @param {import("./profile.js").Filter[]} filters
 */
function chosenGroups(choice, filters) {
  return choice.value === "" ? [] : [filters[Number(choice.value)].groups];
}

function applyFilters() {
  const threads = chosenGroups(threadChoice, data.threadFilters);
  view.comparison?.filter(view, threads);
  view.filter([...threads, ...chosenGroups(labelChoice, labelFilters)]);
  zoomTo(view.zoom);
}

function render() {
  const matched = view.matched[ROOT];
  const whole = view.isFiltered ? "the selection" : "the total";
  matchedLine.value =
    view.highlighted === null
      ? ""
      : matched === 0
        ? "No match"
        : `Matched ${percent(matched, view.total[ROOT])} of ${whole} (${amount(matched)})`;
  resetButton.disabled = view.zoom === ROOT;
  flame.layOut();
  table.render();
  moveCursor(flame.cursor);
}

/** @param {number} node */
function moveCursor(node) {
  flame.cursor = node;
  flame.draw();
  const gone = data.diff ? " What is gone has a width only under “before”." : "";
  const hint =
    profile.size > 1
      ? `Width is ${data.width}, and callers are above. Click a frame to zoom.${gone}`
      : "No samples.";
  const shown = node === NONE && view.zoom !== ROOT ? view.zoom : node;
  statusLine.textContent = shown === NONE ? hint : describeNode(view, shown);
}

/** @param {number} node */
function zoomTo(node) {
  view.zoom = node;
  flame.cursor = node === ROOT ? NONE : node;
  hideTooltip();
  table.recount();
  render();
  flame.reveal(node, ROWS_BELOW_ZOOM);
}

function search() {
  const query = searchBox.value.trim();
  let isValid = true;
  try {
    table.found = query === "" ? null : findMethods(profile, query);
  } catch {
    table.found = null;
    isValid = false;
  }
  selectMethod(NONE);
  if (!isValid) matchedLine.value = "Not a valid regular expression";
}

/** @param {number} method */
function selectMethod(method) {
  table.selected = method;
  view.highlight(method === NONE ? table.found : profile.methods.map((_, at) => at === method));
  render();
}

/** @param {1 | -1} step */
function zoomToMatch(step) {
  const matches = view.matches();
  if (matches.length === 0) return;
  const current = matches.indexOf(view.zoom);
  const next = current === NONE ? 0 : (current + step + matches.length) % matches.length;
  zoomTo(matches[next]);
  matchedLine.value += `; at place ${next + 1} of ${matches.length.toLocaleString("en")}`;
}

/** Undoes the zoom, or if there is none, the search. */
function reset() {
  if (view.zoom !== ROOT) {
    zoomTo(ROOT);
  } else {
    searchBox.value = "";
    search();
  }
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} whether the key was ours
 */
function onKey({ key, target, shiftKey, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey || target instanceof HTMLSelectElement) return false;
  if (key === "Escape") {
    reset();
  } else if (target === searchBox) {
    if (key !== "Enter") return false;
    zoomToMatch(shiftKey ? -1 : 1);
  } else if (key === "/") {
    searchBox.focus();
    searchBox.select();
  } else if (key === "n" || key === "N") {
    zoomToMatch(key === "n" ? 1 : -1);
  } else if (key.startsWith("Arrow") && target === flame.canvas) {
    moveCursor(flame.beside(key));
    flame.reveal(flame.cursor, 1);
  } else if (key === "Enter" && target === flame.canvas && flame.cursor !== NONE) {
    zoomTo(flame.cursor);
  } else {
    return false;
  }
  return true;
}

function listenToGraph() {
  const { canvas, scroller } = flame;
  canvas.addEventListener("mousemove", (event) => {
    const node = flame.nodeAt(event);
    canvas.style.cursor = node === NONE ? "" : "pointer";
    if (node !== flame.cursor) moveCursor(node);
    showTooltip(view, node, event);
  });
  canvas.addEventListener("mouseleave", () => {
    hideTooltip();
    moveCursor(NONE);
  });
  canvas.addEventListener("click", (event) => {
    const node = flame.nodeAt(event);
    if (node !== NONE) zoomTo(node);
  });
  canvas.addEventListener("focus", () => {
    if (flame.cursor === NONE) moveCursor(view.zoom);
  });
  scroller.addEventListener("scroll", () => {
    hideTooltip();
    flame.draw();
  });
  // The status line has the graph's width, but its height does not change with the layout.
  new ResizeObserver(() => requestAnimationFrame(() => flame.layOut())).observe(statusLine);
  prefersDark.addEventListener("change", () => flame.layOut());
}

function listenToControls() {
  searchBox.addEventListener("input", search);
  resetButton.addEventListener("click", () => zoomTo(ROOT));
  threadChoice.addEventListener("change", applyFilters);
  labelChoice.addEventListener("change", applyFilters);
  byId("theme", HTMLElement).addEventListener("click", () => {
    const { dataset } = document.documentElement;
    const isDark = dataset.theme ? dataset.theme === "dark" : prefersDark.matches;
    dataset.theme = isDark ? "light" : "dark";
    flame.layOut();
  });
  document.addEventListener("keydown", (event) => {
    if (onKey(event)) event.preventDefault();
  });
}

fillControls();
listenToGraph();
listenToControls();
if (data.diff) applyFilters();
else zoomTo(ROOT);
