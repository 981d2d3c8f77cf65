// All that the page was written with, unpacked. Nothing here changes.

import { Code } from "./code.js";
import { unpackAll } from "./data.js";
import { Events } from "./events.js";
import { Stacks } from "./stacks.js";
import { rankThreads } from "./threads.js";

/** @typedef {Awaited<ReturnType<typeof unpackRecording>>} Recording */

/** @param {import("./data.js").Data} data */
export async function unpackRecording(data) {
  const gaugeIds = Object.keys(data.timeline?.gauges ?? {});
  const [[columns, pauses, safepoints, calls], events, readings] = await Promise.all(
    [
      [data.code.stacks, data.timeline?.pauses, data.timeline?.safepoints, data.timeline?.calls],
      data.profiles.map((it) => it.content.events),
      gaugeIds.map((id) => data.timeline?.gauges[id]),
    ].map((group) => Promise.all(group.map((it) => unpackAll(it ?? {})))),
  );
  const profiles = data.profiles.map((profile, index) => new Events(profile, events[index]));
  const code = new Code(data.code, columns);
  const tips = new Int32Array(columns.tips);
  for (let tip = 1; tip < tips.length; tip++) tips[tip] += tips[tip - 1];
  return {
    data,
    code,
    profiles,
    pauses,
    safepoints,
    calls,
    stacks: new Stacks(code, columns, tips),
    gauges: Object.fromEntries(gaugeIds.map((id, index) => [id, readings[index]])),
    // A log's pauses are of no thread.
    groups: rankThreads(
      data,
      profiles.filter(({ profile }) => profile.id !== "pauses"),
    ),
    /** False for a log of collections. */
    hasStacks: profiles.some((it) => it.profile.hasStacks && it.values.length > 0),
    hasStops: pauses.starts?.length > 0 || safepoints.starts?.length > 0,
    kind: (/** @type {string} */ id) => profiles.find(({ profile }) => profile.id === id),
    /** The kind whose own label has a key. */
    ownerOf: (/** @type {string} */ key) =>
      profiles.find(({ profile, labels }) => profile.ownKey === key && labels.has(key)),
    /** @type {(method: number, line: number) => string | undefined} */
    sourceAt(method, line) {
      const { name, file } = code.methods[method];
      return data.source?.[`${name.split(".").slice(0, -2).join(".")}/${file}`]?.[line];
    },
  };
}
