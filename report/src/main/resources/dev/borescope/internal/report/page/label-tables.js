// The tables of threads and of each label's values. Choosing a row selects it, for every view.

import { address } from "./address.js";
import { figure, share } from "./columns.js";
import { endpointsTable } from "./endpoints.js";
import { largestFirst, NO_VALUE } from "./events.js";
import { rounded } from "./numbers.js";
import { chooseThreads, onSide, SIDE, WHERE, withAny } from "./selection.js";
import { tablePanel } from "./table.js";

/**
 * @typedef {import("./scene.js").Scene} Scene
 * @typedef {import("./events.js").Events} Events
 * @typedef {import("./events.js").Sum} Sum
 * @typedef {import("./table.js").Column<Sum>} Column
 */

/** The keys whose tables are there whatever the kind on show, and their titles. */
const STANDING = new Map([
  ["endpoint", "Endpoints"],
  ["statement", "Statements"],
  ["peer", "Peers"],
  ["pool", "Pools"],
  ["exception", "Exceptions"],
]);

export class LabelTables {
  /** @type {Map<string, import("./shell.js").Panel>} */
  #panels = new Map();
  #scene;
  #leads;

  /**
   * @param {Scene} scene
   * @param {import("./leads.js").Leads} leads
   */
  constructor(scene, leads) {
    this.#scene = scene;
    this.#leads = leads;
  }

  /** Those of the kind on show, and the standing ones. */
  get panels() {
    const { events, recording } = this.#scene;
    const { ownKey, byKey, labelsTitle } = events.profile;
    const keys = new Set([
      ...[ownKey, byKey].filter((key) => !STANDING.has(key)),
      ...STANDING.keys(),
    ]);
    return [...keys]
      .filter(
        (key) =>
          key !== SIDE && (events.labels.has(key) || (STANDING.has(key) && recording.ownerOf(key))),
      )
      .map((key) => {
        const panel =
          this.#panels.get(key) ?? tablePanel(`by-${key}`, "", () => this.#content(key));
        panel.title = STANDING.get(key) ?? ((key === ownKey && labelsTitle) || `By ${key}`);
        this.#panels.set(key, panel);
        return panel;
      });
  }

  /**
   * @param {string} key
   * @returns {import("./table.js").Content<Sum>}
   */
  #content(key) {
    const scene = this.#scene;
    const { recording, view } = scene;
    const isAsked = key === scene.events.profile.byKey;
    const events = (STANDING.has(key) && !isAsked && recording.ownerOf(key)) || scene.events;
    const selection = withAny(scene.selection, key);
    /** @param {Sum} sum */
    const isChosen = ({ name }) => address.get(WHERE + key) === name;
    const common = {
      isChosen,
      choose: (/** @type {Sum} */ sum) =>
        address.go(
          isChosen(sum)
            ? { [WHERE + key]: null }
            : { ...this.#leads.labelChanges(key, sum.name, events), view: `by-${key}` },
        ),
      caption: `${events.profile.width}, ${scene.scopeOf(events, selection)}`,
    };
    /** @type {Column} */
    const name = { title: key[0].toUpperCase() + key.slice(1), value: (it) => it.name };
    if (view.comparison) {
      const [before, after] = [onSide(selection, "before"), onSide(selection, "after")].map((it) =>
        events.sumBy(key, it),
      );
      /** @param {Sum} sum */
      const sidesOf = (sum) => ({
        before: before.get(sum.name)?.value ?? 0,
        after: after.get(sum.name)?.value ?? 0,
      });
      return {
        ...common,
        columns: [name, ...view.comparison.columns(sidesOf)],
        rows: [...new Map([...before, ...after]).values()],
        order: "-Change",
      };
    }
    if (events.profile.id === "requests" && key === "endpoint")
      return { ...common, ...endpointsTable(scene, events, selection) };
    const sums = events.sumBy(key, selection, "endpoint");
    const extras = this.#extras(key, events, selection, sums);
    const rows = [...sums.values()];
    const { unit, counted, origin } = events.profile;
    const whole = rows.reduce((sum, { value }) => sum + value, 0);
    const title = unit === "NANOS" ? "Time" : unit === "BYTES" ? "Bytes" : "Count";
    /** @type {Column[]} */
    const counts = [
      figure(
        `${counted}s`,
        (it) => it.count,
        "COUNT",
        origin === "requests" ? "" : "Estimated from samples",
      ),
      figure("Mean", (it) => it.value / it.count, unit),
    ];
    return {
      ...common,
      columns: [
        name,
        ...extras,
        ...(counted ? counts : []),
        share(title, (it) => it.value, whole, unit),
      ],
      rows,
      order: `-${title}`,
    };
  }

  /**
   * What other kinds know of statements, peers and pools. Adds the rows that only they have.
   * @param {string} key
   * @param {Events} events
   * @param {import("./selection.js").Selection} selection
   * @param {Map<string, Sum>} sums
   */
  #extras(key, events, selection, sums) {
    const { kind } = this.#scene.recording;
    /** @type {Column[]} */
    const columns = [];
    const requests = kind("requests")?.sumBy("endpoint", selection);
    if (STANDING.has(key) && key !== "endpoint" && requests && events.labels.has("endpoint")) {
      const mostFor = (/** @type {Sum} */ sum) =>
        largestFirst(sum.parts).find(({ name }) => name !== NO_VALUE);
      /** @param {Sum | undefined} use */
      const perRequest = (use) =>
        use ? (use.count || use.value) / (requests.get(use.name)?.count ?? 0) : Number.NaN;
      columns.push(
        { title: "Most for", value: (it) => mostFor(it)?.name ?? "" },
        figure(
          "Per request",
          (it) => perRequest(mostFor(it)),
          (it) => rounded(it).toLocaleString("en"),
          "Of that endpoint",
        ),
      );
    }
    const other =
      events.profile.id === "io"
        ? kind("traffic")
        : events.profile.id === "queue"
          ? kind("busy")
          : undefined;
    if (other && key === events.profile.ownKey) {
      const amounts = other.sumBy(key, selection);
      for (const name of amounts.keys())
        if (!sums.has(name)) sums.set(name, { name, value: 0, count: 0, parts: new Map() });
      columns.push(
        figure(
          key === "peer" ? "Traffic" : "In use",
          (it) => amounts.get(it.name)?.value ?? 0,
          other.profile.unit,
        ),
      );
    }
    return columns;
  }
}

/**
 * @param {Scene} scene
 * @returns {import("./table.js").Content<import("./threads.js").Group>}
 */
export function threadsTable(scene) {
  const { events, selection, view, recording } = scene;
  /** @param {import("./selection.js").Selection} side */
  const sumsOf = (side) => {
    const values = new Float64Array(recording.data.threads.length);
    events.forEach({ ...side, threads: null }, (event, part, thread) => {
      values[thread] += part * events.values[event];
    });
    return (/** @type {{threads: number[]}} */ group) =>
      group.threads.reduce((sum, thread) => sum + values[thread], 0);
  };
  const [first, second] = (
    view.comparison ? [onSide(selection, "before"), onSide(selection, "after")] : [selection]
  ).map(sumsOf);
  const whole = recording.groups.reduce((sum, group) => sum + first(group), 0);
  const picked = new Set(selection.threads);
  return {
    columns: [
      { title: "Thread or pool", value: (it) => it.name },
      ...(view.comparison?.columns((/** @type {{threads: number[]}} */ it) => ({
        before: first(it),
        after: second(it),
      })) ?? [share("Amount", first, whole, events.profile.unit)]),
    ],
    rows: recording.groups
      .flatMap((group) => [group, ...group.members])
      .filter((it) => first(it) > 0 || second?.(it) > 0),
    order: view.comparison ? "-Change" : "-Amount",
    caption: `${events.profile.width}, ${scene.scopeOf(events)}. Ctrl or Shift adds a row`,
    isChosen: ({ threads }) => threads.every((it) => picked.has(it)),
    choose: ({ threads }, event) => chooseThreads(selection, threads, event),
  };
}
