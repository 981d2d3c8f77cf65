// The tables of methods and of lines, which follow the selection and the zoom, and of timed methods.

import { address } from "./address.js";
import { briefName, OWNERS } from "./code.js";
import { figure, share } from "./columns.js";
import { element, swatch, wrappable } from "./dom.js";
import { sumLines, sumMethods } from "./methods.js";
import { ROOT } from "./stacks.js";

/**
 * @typedef {import("./scene.js").Scene} Scene
 * @typedef {import("./leads.js").Leads} Leads
 */

/** @param {Scene} scene */
function captionOf(scene) {
  const { view, events } = scene;
  const under = view.scope === ROOT ? "" : `, under ${briefName(view.methodOf(view.scope))}`;
  return `${events.profile.width}, ${scene.scopeOf(events)}${under}${address.has("fold") ? "; libraries are folded" : ""}`;
}

/**
 * @param {Scene} scene
 * @param {Leads} leads
 * @returns {import("./table.js").Content<number>}
 */
export function methodsTable(scene, leads) {
  const { view, events } = scene;
  const { code, comparison, scope } = view;
  const [first, second] = (comparison ? [comparison.before, comparison.after] : [view.sums]).map(
    (it) => sumMethods(it, scope),
  );
  const { unit } = events.profile;
  /** @type {import("./table.js").Column<number>[]} */
  const figures = comparison
    ? [
        ...comparison.columns((it) => ({ before: first.self[it], after: second.self[it] }), "Self"),
        ...comparison.columns(
          (it) => ({ before: first.total[it], after: second.total[it] }),
          "Total",
        ),
      ]
    : [
        share("Self", (it) => first.self[it], view.total, unit, "In the method's own code"),
        share(
          "Total",
          (it) => first.total[it],
          view.total,
          unit,
          "In the method and all that it calls",
        ),
      ];
  const found = new Set(view.found && code.frameMethods.filter((_, frame) => view.found?.[frame]));
  /** @param {number} method */
  const cell = (method) => {
    const { name, origin } = code.methods[method];
    const brief = briefName({ name, origin });
    return [
      swatch(OWNERS[origin].id),
      element(found.has(method) ? "mark" : "span", "", ...wrappable(brief)),
      " ",
      element(
        "small",
        "",
        ...wrappable(name.slice(0, Math.max(0, name.length - brief.length - 1))),
      ),
    ];
  };
  return {
    columns: [{ title: "Method", value: (it) => code.methods[it].name, cell }, ...figures],
    rows: [...first.total.keys()].filter((it) => first.total[it] > 0 || second?.total[it] > 0),
    order: comparison ? "-Self change" : "-Self",
    caption: captionOf(scene),
    isChosen: (method) => method === view.picked,
    choose: (method) =>
      method === view.picked ? leads.toPlace({ method, line: 0 }) : leads.pick({ method, line: 0 }),
  };
}

/**
 * @param {Scene} scene
 * @param {Leads} leads
 * @returns {import("./table.js").Content<import("./methods.js").LineSum>}
 */
export function linesTable(scene, leads) {
  const { view, events, recording } = scene;
  const { code } = view;
  const { unit, shape, counted } = events.profile;
  /** @param {import("./leads.js").Place} place */
  const isChosen = ({ method, line }) =>
    method === view.picked && line === Number(address.get("line"));
  /** @param {import("./leads.js").Place} place */
  const cell = ({ method, line }) => {
    const source = recording.sourceAt(method, line);
    return [
      code.place(method, line),
      " ",
      element("small", "", briefName(code.methods[method])),
      source ? element("code", "", source.trim()) : "",
    ];
  };
  return {
    columns: [
      {
        title: "Line",
        value: ({ method, line }) => `${code.methods[method].name}(${code.place(method, line)})`,
        cell,
      },
      ...(counted
        ? [
            figure(
              `${counted}s`,
              (/** @type {{count: number}} */ it) => it.count,
              "COUNT",
              "Estimated from samples",
            ),
          ]
        : []),
      share("Amount", (it) => it.value, view.total, unit, events.profile.linesTitle),
    ],
    rows: sumLines(view.sums, view.scope, shape !== "STATE"),
    order: "-Amount",
    caption: captionOf(scene),
    isChosen,
    choose: (place) => (isChosen(place) ? leads.toPlace(place) : leads.pick(place)),
  };
}

/**
 * @param {import("./data.js").Timing} timing
 * @param {Scene} scene
 * @returns {import("./table.js").Content<import("./data.js").TimedMethod>}
 */
export function timedTable({ title, headings, rows }, scene) {
  /** @type {import("./table.js").Column<import("./data.js").TimedMethod>[]} */
  const figures = headings.map((heading, at) => ({
    title: heading,
    value: (it) => it.figures[at],
    cell: (it) => it.cells[at],
  }));
  return {
    columns: [
      {
        title: "Method",
        value: (it) => it.name,
        cell: (it) => [it.name, " ", element("small", "", it.remark)],
      },
      ...figures,
    ],
    rows,
    order: scene.events.profile.id === "calls" ? "-Calls" : "-Total",
    caption: `${title}, in all threads from start to end: these do not follow the selection`,
    isChosen: (it) => it.method === address.get("method"),
    choose: ({ method }) =>
      address.go({
        view: null,
        kind: scene.events.profile.id === "calls" ? "calls" : "time",
        method,
        line: null,
        zoom: null,
        fold: null,
      }),
  };
}
