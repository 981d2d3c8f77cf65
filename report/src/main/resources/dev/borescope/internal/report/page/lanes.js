// The timeline's rows of threads and pools: their names, their activity, states and traced calls.

import { address } from "./address.js";
import { binEvents } from "./bins.js";
import { button, byId, element, keyed, refill } from "./dom.js";
import { chooseThreads, EVERYTHING } from "./selection.js";
import { NONE } from "./stacks.js";
import { sameThreads } from "./threads.js";
import { COLUMN_PIXELS, Track } from "./tracks.js";

const FIRST_LANES = 30;
const MORE_LANES = 100;
/** The busiest pool starts open if it has no more threads than this. */
const SMALL_POOL = 16;
const ACTIVITY_PIXELS = 16;
const STATE_PIXELS = 4;
const CALL_PIXELS = 5;
const NAMED_CALL_PIXELS = 15;
const NAMED_LEVELS = 4;

/**
 * @typedef {import("./threads.js").Group} Group
 * @typedef {{group: Group, canvas: HTMLCanvasElement, calls: number[], named: boolean}} Lane
 */

export class Lanes {
  /** @type {Lane[]} */
  #lanes = [];
  /** @type {Map<number, number[]>} */
  #callsByThread = new Map();
  #limit = FIRST_LANES;
  #callsTop = 0;
  #scene;
  #groups;
  #calls;
  #callNames;
  #wall;
  #onChange;

  /**
   * @param {import("./scene.js").Scene} scene
   * @param {import("./events.js").Events | undefined} wall
   * @param {() => void} onChange asks to be drawn again
   */
  constructor(scene, wall, onChange) {
    const { groups, calls, data } = scene.recording;
    this.#scene = scene;
    this.#groups = groups;
    this.#calls = calls;
    this.#callNames = data.timeline?.callNames ?? [];
    this.#wall = wall;
    this.#onChange = onChange;
    calls.threads.forEach((thread, call) => {
      if (!this.#callsByThread.has(thread)) this.#callsByThread.set(thread, []);
      this.#callsByThread.get(thread)?.push(call);
    });
  }

  /**
   * @param {import("./selection.js").Range} shown
   * @param {number} width
   */
  draw(shown, width) {
    const { events, selection, view } = this.#scene;
    this.#build(selection.threads);
    const columns = Math.ceil(width / COLUMN_PIXELS);
    const isTime = events.profile.unit === "NANOS" && !events.isLevel;
    const wall = events.profile.shape === "STATE" ? undefined : this.#wall;
    this.#callsTop = ACTIVITY_PIXELS + (this.#wall ? STATE_PIXELS + 1 : 0) + 1;
    const all = this.#lanes.map(({ group: { threads } }) =>
      binEvents(events, { ...selection, threads, range: shown }, columns, view.foundTips),
    );
    const peak = Math.max(...all.map((bins) => bins.peak));
    this.#lanes.forEach((lane, index) => {
      const { threads } = lane.group;
      const track = new Track(lane.canvas, width, this.#callsTop + this.#callsHeight(lane), shown);
      // A full row is one busy thread, or a pool at its busiest.
      const full = !isTime ? peak : threads.length > 1 ? Math.max(1, all[index].peak) : 1;
      track.columns(all[index], full, 0, wall ? ACTIVITY_PIXELS : this.#callsTop - 1);
      if (wall && threads.length === 1) {
        const states = binEvents(wall, { ...EVERYTHING, threads, range: shown }, columns, null);
        track.columns(states, 1, ACTIVITY_PIXELS + 1, STATE_PIXELS);
      }
      this.#drawCalls(lane, track);
    });
  }

  /**
   * The traced call under the pointer, or NONE.
   * @param {MouseEvent} event
   * @param {number} time
   * @param {number} slack
   */
  callAt({ target, offsetY }, time, slack) {
    const { starts, lengths, levels } = this.#calls;
    const lane = this.#lanes.find(({ canvas }) => canvas === target);
    if (lane === undefined || offsetY < this.#callsTop - STATE_PIXELS) return NONE;
    const level = lane.named
      ? Math.max(0, Math.floor((offsetY - this.#callsTop) / NAMED_CALL_PIXELS))
      : 0;
    const near = lane.calls.filter(
      (call) =>
        levels[call] === level &&
        time >= starts[call] - slack &&
        time <= starts[call] + lengths[call] + slack,
    );
    return near.sort((a, b) => lengths[b] - lengths[a])[0] ?? NONE;
  }

  /** Scrolls the first selected row into the timeline's window. */
  revealSelected() {
    const scroller = byId("tracks", HTMLElement);
    const row = scroller.querySelector("#lanes .chosen");
    if (!(row instanceof HTMLElement)) return;
    const top = row.offsetTop - byId("overviews", HTMLElement).offsetHeight;
    const least = row.offsetTop + row.offsetHeight - scroller.clientHeight;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, least), top);
  }

  /**
   * The address lists the pools that are not as they start.
   * @param {Group} group
   */
  #isOpen(group) {
    const startsOpen = group === this.#groups[0] && group.members.length <= SMALL_POOL;
    return startsOpen !== address.all("pool").includes(String(group.threads[0]));
  }

  /** @param {number[] | null} chosen */
  #build(chosen) {
    const picked = new Set(chosen);
    const listed = this.#groups.flatMap((group) => {
      const members = group.members.filter(
        ({ threads }) => this.#isOpen(group) || (picked.size === 1 && picked.has(threads[0])),
      );
      return [{ group, isMember: false }, ...members.map((it) => ({ group: it, isMember: true }))];
    });
    const shown = listed.filter(
      ({ group }, at) => at < this.#limit || sameThreads(group.threads, chosen),
    );
    this.#lanes = shown.map(({ group }) => ({
      group,
      canvas: element("canvas", ""),
      calls: group.members.length > 0 ? [] : (this.#callsByThread.get(group.threads[0]) ?? []),
      named: sameThreads(group.threads, chosen),
    }));
    /** @type {HTMLElement[]} */
    const rows = this.#lanes.map((lane, at) => this.#row(lane, shown[at].isMember, chosen, picked));
    if (shown.length < listed.length) {
      const showMore = () => {
        this.#limit += MORE_LANES;
        this.#onChange();
      };
      const more = button("link", showMore, `Show more of ${listed.length} rows`);
      rows.push(keyed("more-lanes", more));
    }
    refill(byId("lanes", HTMLElement), rows);
  }

  /**
   * @param {Lane} lane
   * @param {boolean} isMember
   * @param {number[] | null} chosen
   * @param {Set<number>} picked the same, as a set
   */
  #row({ group, canvas }, isMember, chosen, picked) {
    const { threads, members } = group;
    const isChosen = threads.every((thread) => picked.has(thread));
    const id = `${members.length > 0 ? "pool" : "thread"}-${threads[0]}`;
    /** @param {MouseEvent} event */
    const choose = (event) => chooseThreads(this.#scene.selection, threads, event);
    const name = keyed(id, button("lane-name", choose, element("bdi", "", group.name)));
    name.title = group.name;
    name.ariaPressed = String(isChosen);
    const head = element("div", isMember ? "head member" : "head", this.#arrow(group, id), name);
    const state = isChosen ? " chosen" : chosen === null ? "" : " unchosen";
    return element("div", `track${state}`, head, canvas);
  }

  /**
   * @param {Group} group
   * @param {string} id
   */
  #arrow(group, id) {
    if (group.members.length === 0) return element("span", "arrow");
    const isOpen = this.#isOpen(group);
    const [own, all] = [String(group.threads[0]), address.all("pool")];
    const toggle = () =>
      address.go({ pool: all.includes(own) ? all.filter((it) => it !== own) : [...all, own] });
    const arrow = keyed(`open-${id}`, button("arrow", toggle, isOpen ? "▾" : "▸"));
    arrow.ariaLabel = `Threads of ${group.name}`;
    arrow.ariaExpanded = String(isOpen);
    return arrow;
  }

  /** @param {Lane} lane */
  #callsHeight({ calls, named }) {
    if (calls.length === 0) return 0;
    const levels = 1 + calls.reduce((most, call) => Math.max(most, this.#calls.levels[call]), 0);
    return named ? Math.min(levels, NAMED_LEVELS) * NAMED_CALL_PIXELS : CALL_PIXELS;
  }

  /**
   * @param {Lane} lane
   * @param {Track} track
   */
  #drawCalls({ calls, named }, track) {
    const { starts, lengths, levels, names } = this.#calls;
    const height = named ? NAMED_CALL_PIXELS : CALL_PIXELS;
    for (const call of calls.filter((it) => levels[it] < (named ? NAMED_LEVELS : 1))) {
      const name = named ? this.#callNames[names[call]] : "";
      track.call(starts[call], lengths[call], name, this.#callsTop + levels[call] * height, height);
    }
  }
}
