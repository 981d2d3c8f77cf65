// The slowest traced calls, and the story of the one that is picked.

import { address } from "./address.js";
import { button, element } from "./dom.js";
import { overlaps, readRange, readThreads } from "./selection.js";
import { Table } from "./table.js";

/** @typedef {import("./data.js").SlowCall} SlowCall */

/**
 * @param {SlowCall[]} all
 * @param {import("./scene.js").Scene} scene
 * @param {import("./leads.js").Leads} leads
 * @returns {import("./shell.js").Panel}
 */
export function slowCallsPanel(all, scene, leads) {
  /** @type {Table<SlowCall>} */
  const list = new Table("calls");
  const story = element("div", "story told");
  const render = () => {
    const picked = all[Number(address.get("call")) - 1];
    // The picked call's own thread and time would leave little else.
    const [threads, range] = [readThreads(scene.recording.data.threads.length), readRange("range")];
    list.show({
      columns: [
        { title: "Call", value: (it) => it.text, cell: (it) => it.briefText },
        { title: "Took", value: (it) => it.nanos, cell: (it) => it.length },
      ],
      rows: all.filter(
        (it) =>
          it === picked ||
          ((threads?.includes(it.thread) ?? true) && overlaps(range, it.start, it.nanos)),
      ),
      order: "-Took",
      caption: `of the ${all.length} slowest, by thread and range only`,
      isChosen: (it) => it === picked,
      choose: (it) =>
        address.go(
          it === picked ? { call: null, shown: null } : leads.callChanges(all.indexOf(it)),
        ),
    });
    story.replaceChildren(
      ...(picked
        ? tell(picked)
        : [
            element(
              "p",
              "none",
              "Choose a call to see why it was slow, and to narrow every view to it.",
            ),
          ]),
    );
  };
  return {
    id: "calls",
    title: "Slow calls",
    element: element("div", "panel pair", list.element, story),
    render,
  };
}

/** @param {SlowCall} call */
function tell(call) {
  const sections = call.sections.flatMap(({ title, kind, rows }) => {
    const heading = element("h3", "", title, " ");
    if (kind !== "" && rows.length > 0)
      heading.append(
        button("link", () => address.go({ kind, view: null, zoom: null }), "flame graph"),
      );
    const lines = rows.map(([value, text]) => element("li", "", element("span", "", value), text));
    return [heading, element("ul", "amounts", ...lines)];
  });
  return [
    element("h2", "", `${call.text} took ${call.length}`),
    element("p", "reason", call.reason),
    element("p", "", element("small", "", call.context)),
    ...sections,
  ];
}
