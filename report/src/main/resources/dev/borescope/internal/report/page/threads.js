// Puts threads and their pools in order, the busiest first. Knows no element.

/**
 * @typedef {object} Group a pool or one thread
 * @property {string} name
 * @property {number[]} threads
 * @property {Group[]} members a pool's threads; none for one thread
 */

/**
 * The order is the same for every kind, so that rows stay where they are.
 * @param {import("./data.js").Data} data
 * @param {import("./events.js").Events[]} profiles
 * @returns {Group[]}
 */
export function rankThreads(data, profiles) {
  const scores = data.threads.map((_, thread) =>
    profiles.reduce((score, events) => score + activityOf(events, thread), 0),
  );
  /** @type {(group: Group) => number} */
  const scoreOf = ({ threads }) => threads.reduce((sum, thread) => sum + scores[thread], 0);
  /** @type {(groups: Group[]) => Group[]} */
  const ranked = (groups) =>
    groups
      .map((group) => ({ group, score: scoreOf(group) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .map(({ group }) => group);
  return ranked(
    data.pools.map(({ name, threads }) => {
      const each = threads.map((it) => ({ name: data.threads[it], threads: [it], members: [] }));
      return { name, threads, members: threads.length > 1 ? ranked(each) : [] };
    }),
  );
}

/**
 * Every thread is always in some state, so there its changes count.
 * @param {import("./events.js").Events} events
 * @param {number} thread
 */
function activityOf(events, thread) {
  const span = events.spans.get(thread);
  if (span === undefined) return 0;
  const share =
    events.profile.shape === "STATE"
      ? (span.end - span.first) / events.values.length
      : span.total / (events.total || 1);
  return Math.max(share, Number.MIN_VALUE);
}

/**
 * @param {number[] | null} one
 * @param {number[] | null} other
 */
export function sameThreads(one, other) {
  if (one === null || other === null) return one === other;
  const all = new Set(one);
  return one.length === other.length && other.every((thread) => all.has(thread));
}
