// The table of endpoints: their requests, percentiles, and what their time went to.

import { figure, share } from "./columns.js";
import { element, swatch } from "./dom.js";
import { percent } from "./numbers.js";

/**
 * @typedef {import("./events.js").Events} Events
 * @typedef {import("./events.js").Sum} Sum
 * @typedef {import("./selection.js").Selection} Selection
 */

/** By their ids in Part.java. */
export const PARTS = new Map([
  ["cpu", "CPU"],
  ["sql", "SQL"],
  ["downstream", "downstream"],
  ["locks", "locks"],
  ["queueing", "queueing"],
  ["pauses", "pauses"],
  ["other", "other"],
]);

/**
 * The kinds that have the labels of a selection which requests lack, such as a statement.
 * @param {import("./recording.js").Recording} recording
 * @param {Selection} selection
 */
export function kindsOfResources(recording, { where }) {
  return where
    .flatMap(([key]) =>
      recording.kind("requests")?.labels.has(key) ? [] : (recording.ownerOf(key) ?? []),
    )
    .filter((events) => events.labels.has("endpoint"));
}

/**
 * @param {import("./scene.js").Scene} scene
 * @param {Events} requests
 * @param {Selection} selection
 * @returns {Pick<import("./table.js").Content<Sum>, "columns" | "rows" | "order" | "caption">}
 */
export function endpointsTable(scene, requests, selection) {
  const { recording } = scene;
  const ended = requests.sumBy("endpoint", selection, "outcome");
  const open = recording.kind("open")?.sumBy("endpoint", selection) ?? new Map();
  const parts = recording.kind("parts")?.sumBy("endpoint", selection, "part");
  for (const name of open.keys())
    if (!ended.has(name)) ended.set(name, { name, value: 0, count: 0, parts: new Map() });
  const resources = kindsOfResources(recording, selection);
  const users = resources.map((events) => events.sumBy("endpoint", selection));
  const rows = [...ended.values()].filter(({ name }) => users.every((it) => it.has(name)));
  const lengths = lengthsOf(requests, selection);
  /** @param {Sum} sum */
  const splitOf = (sum) => split(sum.value, parts?.get(sum.name)?.parts);
  const used = resources.map(({ profile }) => profile.ownKey).join(" and ");
  /** @type {import("./table.js").Column<Sum>[]} */
  const columns = [
    { title: "Endpoint", value: (it) => it.name },
    figure("Requests", (it) => it.count, "COUNT"),
    figure("Errors", (it) => it.parts.get("error")?.count ?? 0, "COUNT"),
  ];
  if (open.size > 0)
    columns.push(figure("Open", (it) => open.get(it.name)?.count ?? 0, "COUNT", "Not ended"));
  columns.push(
    figure("p50", (it) => percentile(lengths.get(it.name), 0.5), "NANOS"),
    figure("p99", (it) => percentile(lengths.get(it.name), 0.99), "NANOS"),
    share(
      "Time",
      (it) => it.value,
      rows.reduce((sum, { value }) => sum + value, 0),
      "NANOS",
    ),
  );
  if (parts)
    columns.push({
      title: "Spent on",
      value: (it) => splitText(splitOf(it))[0] ?? "",
      cell: (it) => [splitBar(splitOf(it))],
    });
  const caption = used
    ? `all requests of the endpoints that have that ${used}`
    : `requests ${scene.scopeOf(requests, selection)}`;
  return {
    columns,
    rows,
    order: "-Time",
    caption: caption + (selection.threads ? "; only slow ones have a thread" : ""),
  };
}

/**
 * By endpoint: lengths of requests, and how many had each. One event's are all about as long.
 * @param {Events} requests
 * @param {Selection} selection
 */
function lengthsOf(requests, selection) {
  /** @type {Map<string, [length: number, count: number][]>} */
  const lengths = new Map();
  const { counts, values, sets, isTimed } = requests;
  requests.forEach(selection, (event, part) => {
    const name = requests.labelOf("endpoint", sets[event]);
    if (!isTimed || !counts?.[event]) return;
    if (!lengths.has(name)) lengths.set(name, []);
    lengths.get(name)?.push([values[event] / counts[event], part * counts[event]]);
  });
  for (const each of lengths.values()) each.sort((a, b) => a[0] - b[0]);
  return lengths;
}

/**
 * @param {[length: number, count: number][] | undefined} lengths in order
 * @param {number} part
 */
function percentile(lengths = [], part = 0.5) {
  let wanted = part * lengths.reduce((sum, [, count]) => sum + count, 0);
  for (const [length, count] of lengths) {
    wanted -= count;
    if (wanted <= 0) return length;
  }
  return Number.NaN;
}

/**
 * By the same rule as Split.java's: what was sampled gets no more than the measured parts leave.
 * @param {number} total
 * @param {Map<string, Sum> | undefined} recorded
 */
function split(total, recorded) {
  /** @type {Record<string, number>} */
  const nanos = {};
  let left = total;
  for (const ids of [
    ["sql", "downstream", "queueing", "pauses"],
    ["cpu", "locks"],
  ]) {
    const sum = ids.reduce((all, id) => all + (recorded?.get(id)?.value ?? 0), 0);
    const scale = sum > left ? left / sum : 1;
    for (const id of ids) nanos[id] = scale * (recorded?.get(id)?.value ?? 0);
    left = Math.max(0, left - scale * sum);
  }
  return { ...nanos, other: left };
}

/**
 * The largest first.
 * @param {Record<string, number>} nanos by part
 */
function splitText(nanos) {
  const total = Object.values(nanos).reduce((a, b) => a + b, 0);
  return Object.entries(nanos)
    .filter(([, value]) => value > 0.0005 * total)
    .sort((a, b) => b[1] - a[1])
    .map(([id, value]) => `${PARTS.get(id)} ${percent(value, total)}`);
}

/**
 * The parts as one bar, under the words for the first of them.
 * @param {Record<string, number>} nanos by part
 */
export function splitBar(nanos, named = 1) {
  const pieces = [...PARTS.keys()].map((id) => {
    const piece = swatch(`part-${id}`);
    piece.style.flexGrow = String(nanos[id]);
    return piece;
  });
  const made = element(
    "div",
    "split",
    element("small", "", splitText(nanos).slice(0, named).join(", ")),
    element("div", "", ...pieces),
  );
  made.title = splitText(nanos).join(", ");
  return made;
}
