// Holds what is selected, and connects the page's parts to it and to the keyboard.

import { Comparison } from "./change.js";
import { unpackAll } from "./data.js";
import { byId, followTheme } from "./dom.js";
import { Events } from "./events.js";
import { FilterBar } from "./filter-bar.js";
import { showCaption, showFindings } from "./findings.js";
import { setUnit } from "./numbers.js";
import { SlowCalls } from "./slow-calls.js";
import { StackViews } from "./stack-views.js";
import { NONE, ROOT, Stacks } from "./stacks.js";
import { rankThreads } from "./threads.js";
import { Timeline } from "./timeline.js";
import { View } from "./view.js";

/** @type {import("./data.js").Data} */
const data = JSON.parse(byId("data", HTMLElement).textContent);
showCaption(data.profiles[data.first]);

const [stackColumns, pauses, calls, ...eventColumns] = await Promise.all(
  [
    data.code.stacks,
    data.timeline?.pauses,
    data.timeline?.calls,
    ...data.profiles.map((it) => it.content.events),
  ].map((columns) => unpackAll(columns ?? {})),
);
const profiles = data.profiles.map((profile, index) => new Events(profile, eventColumns[index]));
const groups = rankThreads(data, profiles);
const view = new View(new Stacks(data.code, stackColumns));
if (data.diff) view.comparison = new Comparison(view, data.diff);

const state = {
  events: profiles[data.first],
  /** @type {import("./events.js").Selection} In a comparison, the label is the side on show. */
  selection: { threads: null, range: null, label: NONE },
};
const views = new StackViews(view, state, (label) => select({ label }), showTimeline);
const filterBar = new FilterBar(data, profiles, groups, showKind, select);
const slowCalls = new SlowCalls(data.slowCalls ?? [], selectCall, (id) => showGraph(id, ""));
const wall = profiles.find(({ profile, isTimed }) => profile.id === "wall" && isTimed);
const timeline =
  data.timeline && new Timeline(data.timeline, { pauses, calls }, groups, wall, select);

function update() {
  const { events, selection } = state;
  events.sumInto(selection, view.sums);
  view.comparison?.filter(events, selection);
  filterBar.show(events, selection);
  views.refresh();
  showTimeline();
}

function showTimeline() {
  timeline?.show({ ...state, matchedTips: view.highlighted ? view.matchedTips : null });
}

/** @param {Partial<import("./events.js").Selection>} change */
function select(change) {
  state.selection = { ...state.selection, ...change };
  slowCalls.filter(state.selection);
  update();
}

function selectAll() {
  select({ threads: null, range: null, label: data.diff ? state.selection.label : NONE });
}

/** @param {import("./data.js").SlowCall} call */
function selectCall({ thread, start, nanos }) {
  state.selection = { threads: [thread], range: { from: start, to: start + nanos }, label: NONE };
  update();
  timeline?.reveal();
}

/** @param {Events} events */
function showKind(events, labelName = "") {
  const { profile, labelNames } = events;
  state.events = events;
  state.selection = { ...state.selection, label: labelName ? labelNames.indexOf(labelName) : NONE };
  setUnit(profile.unit);
  showCaption(profile);
  document.body.dataset.kind = profile.id;
  document.body.classList.toggle("no-stacks", !profile.hasStacks);
  if (!profile.hasStacks) view.zoom = ROOT;
  update();
}

/**
 * @param {string} kindId
 * @param {string} labelName
 */
function showGraph(kindId, labelName) {
  view.zoom = ROOT;
  showKind(profiles.find(({ profile }) => profile.id === kindId) ?? state.events, labelName);
  views.showPanel("flame");
}

/** @param {import("./data.js").Finding} finding */
function followFinding({ kind, method, label }) {
  views.searchBox.value = "";
  views.search();
  if (method === "" && data.slowCalls) {
    views.showPanel("calls");
    slowCalls.pick(data.slowCalls[0]);
  } else {
    selectAll();
    views.invert(false);
    showGraph(kind, label);
    views.selectMethod(view.stacks.methods.findIndex(({ name }) => name === method));
    views.flame.revealMatch();
  }
  byId("filters-place", HTMLElement).scrollIntoView();
  byId(method === "" ? "call-0" : "show-flame", HTMLElement).focus({ preventScroll: true });
}

/** Undoes the zoom, or if there is none, the search, or if there is none, the selection. */
function undo() {
  if (view.zoom !== ROOT) {
    views.zoomTo(ROOT);
  } else if (view.highlighted || views.searchBox.value !== "") {
    views.searchBox.value = "";
    views.search();
  } else {
    selectAll();
  }
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} whether the key was ours
 */
function onKey({ key, target, shiftKey, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey || target instanceof HTMLSelectElement) return false;
  if (key === "Escape") {
    undo();
  } else if (target === views.searchBox && key === "Enter") {
    views.zoomToMatch(shiftKey ? -1 : 1);
  } else if (target instanceof HTMLInputElement && target.type !== "checkbox") {
    return false;
  } else if (key === "/") {
    views.searchBox.focus();
    views.searchBox.select();
  } else if (key === "n" || key === "N") {
    views.zoomToMatch(key === "n" ? 1 : -1);
  } else if (key === "i") {
    views.invert(!view.isInverted);
  } else if (key === "z") {
    timeline?.toggleZoom();
  } else if (!data.diff && profiles[Number(key) - 1]) {
    showKind(profiles[Number(key) - 1]);
  } else {
    return false;
  }
  return true;
}

document.addEventListener("keydown", (event) => {
  if (onKey(event)) event.preventDefault();
});
byId("clear", HTMLElement).addEventListener("click", selectAll);
followTheme(() => {
  views.flame.layOut();
  timeline?.draw();
});
showFindings(data.findings, followFinding);
slowCalls.filter(state.selection);
showKind(state.events, data.diff ? "after" : "");
document.body.ariaBusy = "false";
