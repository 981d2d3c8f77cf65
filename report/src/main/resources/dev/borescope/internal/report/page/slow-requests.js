// The slowest requests, and the story and waterfall of the one that is picked.

import { address } from "./address.js";
import { copyButton } from "./clipboard.js";
import { figure } from "./columns.js";
import { element } from "./dom.js";
import { kindsOfResources, PARTS, splitBar } from "./endpoints.js";
import { duration, moment } from "./numbers.js";
import { overlaps, WHERE } from "./selection.js";
import { Table } from "./table.js";
import { waterfall } from "./waterfall.js";

/** @typedef {import("./data.js").SlowRequest} SlowRequest */

/**
 * @param {SlowRequest[]} all
 * @param {import("./scene.js").Scene} scene
 * @param {import("./leads.js").Leads} leads
 * @returns {import("./shell.js").Panel}
 */
export function slowRequestsPanel(all, scene, leads) {
  /** @type {Table<SlowRequest>} */
  const list = new Table("slow");
  /** @type {Table<import("./waterfall.js").Step>} */
  const steps = new Table("waterfall");
  const story = element("div", "story");
  const render = () => {
    const picked = all[scene.selection.request - 1];
    list.show({
      columns: [
        {
          title: "Request",
          value: (it) => it.endpoint,
          cell: (it) => [it.endpoint, " ", element("small", "", it.outcome)],
        },
        figure("At", (it) => it.start, moment),
        figure("Took", (it) => it.nanos, "NANOS"),
      ],
      rows: selected(all, scene),
      order: "-Took",
      caption: `of the ${all.length} slowest`,
      isChosen: (it) => it === picked,
      choose: (it) =>
        address.go(
          it === picked ? { request: null, shown: null } : leads.requestChanges(all.indexOf(it)),
        ),
    });
    story.replaceChildren(
      ...(picked
        ? tell(picked, scene)
        : [
            element(
              "p",
              "none",
              "Choose a request to see its waterfall, and to narrow every view to it.",
            ),
          ]),
    );
    steps.element.hidden = !picked;
    if (picked) steps.show(waterfall(picked, scene));
  };
  const right = element("div", "told", story, steps.element);
  return {
    id: "slow",
    title: "Slow requests",
    element: element("div", "panel pair", list.element, right),
    render,
  };
}

/**
 * Those that the selection touches, but for the request that is picked.
 * @param {SlowRequest[]} all
 * @param {import("./scene.js").Scene} scene
 */
function selected(all, { recording, selection }) {
  const others = { ...selection, request: 0, range: null, threads: null, tips: null };
  const users = kindsOfResources(recording, selection).map((events) => {
    const places = new Set();
    events.forEach(others, (event) => places.add(events.requests?.[event]));
    return places;
  });
  return all.filter(
    ({ endpoint, thread, start, nanos }, at) =>
      (address.get(`${WHERE}endpoint`) || endpoint) === endpoint &&
      (selection.threads?.includes(thread) ?? true) &&
      overlaps(selection.range, start, nanos) &&
      users.every((places) => places.has(at + 1)),
  );
}

/**
 * @param {SlowRequest} request
 * @param {import("./scene.js").Scene} scene
 */
function tell({ endpoint, outcome, nanos, reason, thread, trace, median, parts }, { recording }) {
  const verb =
    outcome === "open" ? "was still open after" : outcome === "error" ? "failed after" : "took";
  const context = `It began on ${recording.data.threads[thread]}.${median > 0 ? ` Its endpoint's median is ${duration(median)}.` : ""}`;
  return [
    element("h2", "", `${endpoint} ${verb} ${duration(nanos)} `, element("small", "", context)),
    element("p", "reason", reason),
    ...(trace ? [element("p", "", copyButton(trace), element("small", "", `Trace ${trace}`))] : []),
    splitBar(parts, PARTS.size),
  ];
}
