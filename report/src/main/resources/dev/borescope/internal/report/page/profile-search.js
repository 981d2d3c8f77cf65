// Finds a name anywhere in a recording's page.

import { address } from "./address.js";
import { briefName } from "./code.js";
import { NO_VALUE } from "./events.js";
import { sumMethods } from "./methods.js";
import { cleared, SIDE } from "./selection.js";
import { ROOT } from "./stacks.js";

/** @typedef {import("./search.js").Hit} Hit */

/**
 * @param {import("./search.js").Matcher} matches
 * @param {import("./scene.js").Scene} scene
 * @param {import("./leads.js").Leads} leads
 * @returns {Hit[][]}
 */
export function findInProfile(matches, scene, leads) {
  const { data, profiles } = scene.recording;
  /** @type {(changes: import("./address.js").Changes) => () => void} */
  const afresh = (changes) => () => address.go({ ...cleared(), ...changes });
  /** @type {Map<string, Hit>} */
  const labels = new Map();
  for (const events of [scene.events, ...profiles]) {
    for (const [key, values] of events.labels) {
      const owner = scene.recording.ownerOf(key);
      if (key === SIDE || (owner && events.profile.ownKey !== key)) continue;
      for (const text of new Set(values)) {
        if (text === NO_VALUE || labels.has(`${key} ${text}`) || !matches(text)) continue;
        labels.set(`${key} ${text}`, {
          what: key,
          text,
          go: afresh({ ...leads.labelChanges(key, text, events), view: `by-${key}` }),
        });
      }
    }
  }
  const stops = [...(data.timeline?.pauseNames ?? []), ...(data.timeline?.safepointNames ?? [])];
  return [
    findFrames(matches, scene, leads),
    [...labels.values()],
    scene.recording.groups
      .flatMap((group) => [group, ...group.members])
      .filter(({ name }) => matches(name))
      .map(({ name, threads }) => ({
        what: "thread",
        text: name,
        go: afresh({ threads: threads.join(".") }),
      })),
    (data.slowRequests ?? []).flatMap((it, at) =>
      [it.endpoint, it.trace, it.reason].some(matches)
        ? [
            {
              what: "slow request",
              text: `${it.endpoint} ${it.trace}`,
              go: afresh(leads.requestChanges(at)),
            },
          ]
        : [],
    ),
    (data.slowCalls ?? []).flatMap((it, at) =>
      [it.text, it.reason, ...it.sections.flatMap(({ rows }) => rows.map(([, text]) => text))].some(
        matches,
      )
        ? [
            {
              what: "slow call",
              text: `${it.briefText}, ${it.length}`,
              go: afresh(leads.callChanges(at)),
            },
          ]
        : [],
    ),
    (data.timing?.rows ?? [])
      .filter(({ name }) => matches(name))
      .map(({ name, method }) => ({
        what: "timed",
        text: name,
        go: afresh({ view: "timed", method }),
      })),
    stops.filter(matches).map((text) => ({
      what: "pause",
      text,
      go: afresh({ view: "pauses", "filter.pauses": text }),
    })),
  ];
}

/**
 * Methods by their names, and other lines by their places or source. Those with most of the graph
 * on show come first.
 * @param {import("./search.js").Matcher} matches
 * @param {import("./scene.js").Scene} scene
 * @param {import("./leads.js").Leads} leads
 * @returns {Hit[]}
 */
function findFrames(matches, { view, recording }, leads) {
  const { code } = view;
  const { total } = sumMethods(view.sums, ROOT);
  const byName = code.methods.map(({ name }) => matches(name));
  /** @type {Map<string, import("./leads.js").Place>} */
  const places = new Map();
  code.frameMethods.subarray(0, code.outsideFrame).forEach((method, frame) => {
    const line = byName[method] ? 0 : code.frameLines[frame];
    const source = recording.data.source && line > 0 ? recording.sourceAt(method, line) : undefined;
    if (byName[method] || view.found?.[frame] || (source && matches(source)))
      places.set(`${method}:${line}`, { method, line });
  });
  return [...places.values()]
    .sort(
      (a, b) =>
        total[b.method] - total[a.method] ||
        code.methods[b.method].origin - code.methods[a.method].origin,
    )
    .map((place) => {
      const method = code.methods[place.method];
      const text =
        place.line > 0
          ? `${briefName(method)}(${code.place(place.method, place.line)})`
          : method.name;
      return { what: place.line > 0 ? "line" : "method", text, go: () => leads.toPlace(place) };
    });
}
