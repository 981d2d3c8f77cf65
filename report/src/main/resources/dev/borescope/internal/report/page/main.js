// The page of a recording or a comparison: connects its parts to the address and the keyboard.

import { address } from "./address.js";
import { copy } from "./clipboard.js";
import { byId } from "./dom.js";
import { Findings } from "./findings.js";
import { Inspector } from "./inspector.js";
import { LabelTables, threadsTable } from "./label-tables.js";
import { Leads } from "./leads.js";
import { timedTable } from "./method-tables.js";
import { pausesTable } from "./pauses.js";
import { findInProfile } from "./profile-search.js";
import { unpackRecording } from "./recording.js";
import { Scene } from "./scene.js";
import { SearchBox } from "./search.js";
import { cleared } from "./selection.js";
import { SelectionBar } from "./selection-bar.js";
import { showPanel, start } from "./shell.js";
import { slowCallsPanel } from "./slow-calls.js";
import { slowRequestsPanel } from "./slow-requests.js";
import { StackPanels } from "./stack-panels.js";
import { NONE } from "./stacks.js";
import { tablePanel } from "./table.js";
import { Timeline } from "./timeline.js";
import { Totals, withTabs } from "./totals.js";
import { VERBS } from "./transforms.js";

/** @type {import("./data.js").Data} */
const data = JSON.parse(byId("data", HTMLElement).textContent);
const recording = await unpackRecording(data);
const scene = new Scene(recording);
const leads = new Leads(scene);
const findings = new Findings(scene, leads);
const stacks = new StackPanels(scene, leads);
const labels = new LabelTables(scene, leads);
const inspector = new Inspector(scene, leads);
const timeline = data.timeline && new Timeline(data.timeline, scene);
const search = new SearchBox((matches) => [
  ...findInProfile(matches, scene, leads),
  findings.list.find(matches),
]);
const parts = [findings, search, new Totals(scene), new SelectionBar(scene)];

const { slowRequests = [], slowCalls = [], timing } = data;
const threads =
  recording.groups.length > 0 ? [tablePanel("threads", "Threads", () => threadsTable(scene))] : [];
/** These take the whole width. */
const widePanels = [
  ...(slowRequests.length > 0 ? [slowRequestsPanel(slowRequests, scene, leads)] : []),
  ...(slowCalls.length > 0 ? [slowCallsPanel(slowCalls, scene, leads)] : []),
  ...(timing ? [tablePanel("timed", "Timed", () => timedTable(timing, scene))] : []),
  ...(recording.hasStops ? [tablePanel("pauses", "Pauses", () => pausesTable(scene))] : []),
];

function render() {
  scene.update();
  const others = [...labels.panels, ...threads, ...widePanels];
  const hasGraph = recording.hasStacks || others.length === 0;
  for (const panel of stacks.panels)
    panel.isDisabled = !scene.events.profile.hasStacks && others.length > 0;
  const panels = [...(hasGraph ? stacks.panels : []), ...others];
  const usable = panels.filter(({ isDisabled }) => !isDisabled);
  const shown =
    [
      address.get("view"),
      "flame",
      `by-${scene.events.profile.ownKey}`,
      recording.hasStacks ? "" : "pauses",
    ]
      .map((wanted) => usable.find(({ id }) => id === wanted))
      .find(Boolean) ?? usable[0];
  // All that takes room comes before the view, which scrolls by what is left.
  for (const part of parts) part.render();
  byId("tools", HTMLElement).hidden = !stacks.panels.includes(shown);
  stacks.renderTools();
  inspector.render(recording.hasStacks && !widePanels.includes(shown));
  timeline?.render();
  showPanel(panels, shown);
}

function chooseOpening() {
  if (data.findings.length > 0 && data.opensOnFinding !== false)
    leads.toFinding(0, (changes) => address.amend(changes));
  else address.amend({ kind: scene.events.profile.id, fold: leads.hasApplication(scene.events) });
}

/** Undoes the zoom, or if there is none, the search, then the picked method, then the selection. */
function undo() {
  const key = ["zoom", "q", "method"].find((it) => address.has(it));
  address.go(key ? address.without(key, key === "method" ? "line" : key) : cleared());
}

/** @param {(method: number) => void} act */
function onTarget(act) {
  return () => stacks.target !== NONE && act(stacks.target);
}

/** @type {import("./shell.js").Key[]} */
const keys = [
  ["n", "zooms to the next match, the widest first", () => stacks.zoomToMatch(1)],
  ["N", "zooms to the match before", () => stacks.zoomToMatch(-1)],
  ["l", "folds libraries", () => stacks.toggle("fold")],
  ["i", "inverts", () => stacks.toggle("inverted")],
  .../** @type {import("./transforms.js").Verb[]} */ (Object.keys(VERBS)).map(
    (verb) =>
      /** @type {import("./shell.js").Key} */ ([
        VERBS[verb].key,
        VERBS[verb].does,
        onTarget((it) => leads.transform(verb, it)),
      ]),
  ),
  [
    "c",
    "copies the name of the method or the row",
    onTarget((it) => copy(recording.code.methods[it].name)),
  ],
  ["z", "zooms the timeline to the range, or out again", () => timeline?.toggleZoom()],
  ["t", "makes the timeline taller or shorter", () => address.toggle("tall")],
  ["Escape", "undoes the zoom, then the search, the picked method and the selection", undo],
];
for (const [index, { profile }] of withTabs(recording.profiles)
  .slice(0, data.diff ? 0 : 9)
  .entries()) {
  keys.push([
    String(index + 1),
    `shows ${profile.name}`,
    () => address.go({ kind: profile.id, zoom: null }),
  ]);
}
start(data.title, keys, render, chooseOpening);
