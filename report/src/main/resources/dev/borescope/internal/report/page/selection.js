// Which events are selected, as the address has it.

import { address } from "./address.js";

/**
 * @typedef {{from: number, to: number}} Range
 * @typedef {object} Selection
 * @property {number[] | null} threads null for all
 * @property {Range | null} range
 * @property {[key: string, value: string][]} where a kind without the key is not filtered by it
 * @property {number} request a slow request's place, from 1, or zero
 * @property {Uint8Array | null} tips 0 for each stack that is left out
 */

/** The label that says which side of a comparison a row is from. */
export const SIDE = "(side)";
export const WHERE = "where.";

/** @type {Selection} */
export const EVERYTHING = { threads: null, range: null, where: [], request: 0, tips: null };

/** The starts of the address's keys that select events. */
export const SELECTING = ["threads", "range", WHERE, "request", "call", "transform"];

/** The changes that take the page back to the whole recording. */
export function cleared() {
  return address.without(
    ...SELECTING,
    "shown",
    "zoom",
    "method",
    "line",
    "q",
    "finding",
    "filter.",
  );
}

/**
 * A slow call that is picked stands for its thread and its time.
 * @param {import("./data.js").Data} data
 * @param {Uint8Array | null} tips
 * @returns {Selection}
 */
export function readSelection(data, tips) {
  const call = data.slowCalls?.[Number(address.get("call")) - 1];
  const request = Number(address.get("request"));
  return {
    threads: call ? [call.thread] : readThreads(data.threads.length),
    range: call ? { from: call.start, to: call.start + call.nanos } : readRange("range"),
    where: address.entries(WHERE).map(([key, value]) => [key.slice(WHERE.length), value]),
    request: data.slowRequests?.[request - 1] ? request : 0,
    tips,
  };
}

/** @param {number} count of all threads */
export function readThreads(count) {
  const numbers = (address.get("threads").match(/\d+/g) ?? [])
    .map(Number)
    .filter((it) => it < count);
  return numbers.length > 0 ? [...new Set(numbers)] : null;
}

/**
 * @param {"range" | "shown"} key
 * @returns {Range | null}
 */
export function readRange(key) {
  const [from, to] = address
    .get(key)
    .split("_")
    .map((it) => Math.round(1e9 * Number(it)));
  return Number.isFinite(to - from) && from < to ? { from, to } : null;
}

/** @param {Range | null} range */
export function rangeText(range) {
  return range && `${Math.round(range.from) / 1e9}_${Math.round(range.to) / 1e9}`;
}

/**
 * Takes the timeline to something that may be too thin to see.
 * @param {{start: number, nanos: number}} span
 */
export function shownAround({ start, nanos }) {
  return rangeText({ from: Math.max(0, start - 2 * nanos), to: start + 3 * nanos });
}

/**
 * Changes the threads or the range. A call that was picked leaves the other behind.
 * @param {Selection} selection
 * @param {Partial<Selection>} change
 * @param {string} [run]
 */
export function select(selection, change, run) {
  const { threads, range } = { ...selection, ...change };
  address.go({ call: null, threads: threads?.join(".") ?? null, range: rangeText(range) }, run);
}

/**
 * Selects some threads, or lets go of them. With Ctrl or Shift the others stay.
 * @param {Selection} selection
 * @param {number[]} threads
 * @param {MouseEvent | KeyboardEvent} event
 */
export function chooseThreads(selection, threads, { ctrlKey, metaKey, shiftKey }) {
  const [picked, own] = [new Set(selection.threads), new Set(threads)];
  const others = [...picked].filter((it) => !own.has(it));
  const kept = ctrlKey || metaKey || shiftKey ? others : [];
  const drops = threads.every((it) => picked.has(it)) && kept.length === others.length;
  const next = drops ? kept : [...kept, ...threads];
  select(selection, { threads: next.length > 0 ? next : null });
}

/**
 * A table lists all the values of its own key, so that another can be chosen.
 * @param {Selection} selection
 * @param {string} key
 * @returns {Selection}
 */
export function withAny(selection, key) {
  return { ...selection, where: selection.where.filter(([own]) => own !== key) };
}

/**
 * @param {Selection} selection
 * @param {"before" | "after"} side
 * @returns {Selection}
 */
export function onSide(selection, side) {
  return { ...selection, where: [...withAny(selection, SIDE).where, [SIDE, side]] };
}

/**
 * @param {Range | null} range
 * @param {number} start
 * @param {number} nanos
 */
export function overlaps(range, start, nanos) {
  return range === null || (start < range.to && start + Math.max(nanos, 1) > range.from);
}
