// Where things lead: a finding, a method, a line, a label, a slow call or request. Each is one step
// to a view in which it is on the screen.

import { address } from "./address.js";
import { APPLICATION, LIBRARY } from "./code.js";
import { transformText } from "./scene.js";
import { cleared, EVERYTHING, shownAround, WHERE } from "./selection.js";
import { NONE } from "./stacks.js";

/**
 * @typedef {import("./events.js").Events} Events
 * @typedef {import("./address.js").Changes} Changes
 * @typedef {{method: number, line: number}} Place
 */

/** A frame with less of the graph's width is zoomed to. */
const NARROW = 0.15;
const LEAST_OWN = 0.02;

/** The findings whose evidence is the table of pauses, unless they have a line. */
const OF_PAUSES = ["pauses", "safepoint", "explicit-gc", "allocation", "heap"];

export class Leads {
  #scene;
  #recording;

  /** @param {import("./scene.js").Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    this.#recording = scene.recording;
  }

  /**
   * @param {number} index
   * @param {(changes: Changes) => void} step
   */
  toFinding(index, step = (changes) => address.go(changes)) {
    const { data, code, kind, hasStops } = this.#recording;
    const finding = data.findings[index];
    const own = kind(finding.kind);
    const key = own?.profile.ownKey ?? "";
    const hasLabel = own?.labels.get(key)?.includes(finding.label) ?? false;
    /** @type {Changes} */
    const changes = {
      ...cleared(),
      inverted: null,
      view: null,
      finding: index + 1,
      kind: (own ?? this.#scene.events).profile.id,
    };
    if (hasLabel) changes[WHERE + key] = finding.label;
    if (data.diff) changes.before = finding.type === "shrank";
    const method = code.numbers.get(finding.method);
    const place =
      this.placeNamed(finding.line, method) ??
      (method === undefined ? undefined : { method, line: 0 });
    const request = data.slowRequests?.findIndex(
      (it) =>
        it.endpoint === finding.label && (it.outcome === "open") === (finding.kind === "open"),
    );
    if (finding.type === "slow-call") {
      step({
        ...changes,
        ...this.callChanges(0),
        kind: (kind("wall") ?? this.#scene.events).profile.id,
      });
    } else if (finding.type === "tail") {
      step({ ...changes, view: "timed", method: finding.method, "sort.timed": "-p99" });
    } else if (key === "endpoint" && request !== undefined && request !== NONE) {
      step({ ...changes, ...this.requestChanges(request) });
    } else if (place === undefined) {
      step({
        ...changes,
        view:
          hasStops && OF_PAUSES.includes(finding.type) && !own?.profile.hasStacks ? "pauses" : null,
      });
    } else {
      /** @type {[string, string][]} */
      const where = hasLabel ? [[key, finding.label]] : [];
      const shown =
        this.#kindWith(place, own, { ...EVERYTHING, where }) ?? own ?? this.#scene.events;
      if (!shown.labels.has(key)) changes[WHERE + key] = null;
      const fold = code.methods[place.method].origin === APPLICATION;
      step({ ...changes, ...this.#picking(place), kind: shown.profile.id, fold });
      this.#zoomIfNarrow(place);
    }
  }

  /**
   * Shows a method or a line in the graph, changing no more than that needs.
   * @param {Place} place
   */
  toPlace(place) {
    const { events, selection, transforms } = this.#scene;
    const isMerged = transforms.some(
      ({ verb, method }) => verb === "merge" && method === place.method,
    );
    const selected = isMerged ? undefined : this.#kindWith(place, events, selection);
    const shown = selected ?? this.#kindWith(place, events, EVERYTHING) ?? events;
    const changes = {
      ...this.#picking(place),
      kind: shown.profile.id,
      view: null,
      zoom: null,
      inverted: null,
    };
    address.go({ ...(selected ? {} : { ...cleared(), q: address.get("q") }), ...changes });
    // It may be folded away, or in a comparison, only on the other side.
    if (!this.#nodeOf(place)) address.amend({ fold: null });
    if (!this.#nodeOf(place) && this.#recording.data.diff)
      address.amend({ before: !address.has("before") });
    this.#zoomIfNarrow(place);
  }

  /**
   * Shows a method's details, and stays in the view.
   * @param {Place} place
   */
  pick(place) {
    address.go(this.#picking(place));
  }

  /**
   * The frame that a finding calls Cart.add(Cart.java:7), or just Cart.add.
   * @param {string} text
   * @param {number} [known] its method, since classes of two packages may have one name
   * @returns {Place | undefined}
   */
  placeNamed(text, known) {
    const { code } = this.#recording;
    const [, name, line] = /^([^(]*)(?:\(.*?(\d+)\))?$/.exec(text) ?? [];
    if (!name) return undefined;
    const fitting = [...code.methods.keys()].filter(
      (it) => code.methods[it].name === name || code.methods[it].name.endsWith(`.${name}`),
    );
    const [method] = fitting
      .filter((it) => code.framesOf(it, Number(line ?? 0)).includes(1))
      .sort(
        (a, b) =>
          Number(b === known) - Number(a === known) ||
          code.methods[b].origin - code.methods[a].origin,
      );
    return method === undefined ? undefined : { method, line: Number(line ?? 0) };
  }

  /**
   * The changes that select a label's value, in a kind that has it.
   * @param {string} key
   * @param {string} value
   * @param {Events} owner
   * @returns {Changes}
   */
  labelChanges(key, value, owner) {
    const { events } = this.#scene;
    const stays =
      events.labels.get(key)?.includes(value) &&
      (events.profile.hasStacks || !owner.profile.hasStacks);
    return {
      [WHERE + key]: value,
      kind: (stays ? events : owner).profile.id,
      zoom: null,
      request: null,
    };
  }

  /** @param {number} index */
  callChanges(index) {
    const call = this.#recording.data.slowCalls?.[index];
    return {
      view: "calls",
      call: index + 1,
      request: null,
      shown: call ? shownAround(call) : null,
    };
  }

  /** @param {number} index */
  requestChanges(index) {
    const request = this.#recording.data.slowRequests?.[index];
    return {
      view: "slow",
      request: index + 1,
      call: null,
      threads: null,
      shown: request ? shownAround(request) : null,
    };
  }

  /**
   * @param {import("./transforms.js").Verb} verb
   * @param {number} method
   */
  transform(verb, method) {
    const text = transformText({ verb, method }, this.#recording.code);
    const transform = [...address.all("transform").filter((it) => it !== text), text];
    const isGone = (verb === "merge" || verb === "drop") && method === this.#scene.view.picked;
    address.go({ transform, zoom: null, ...(isGone ? { method: null, line: null } : {}) });
  }

  /**
   * Whether enough of a kind is under the application's frames for folding to leave a picture.
   * @param {Events} events
   */
  hasApplication(events) {
    const { stacks, code } = this.#recording;
    const own = code.frameMethods.map((it) => Number(code.methods[it].origin === APPLICATION));
    const tips = stacks.tipsThrough(Uint8Array.from(own));
    const hasLibrary = code.methods.some(({ origin }) => origin === LIBRARY);
    return hasLibrary && events.totalOf({ ...EVERYTHING, tips }) > LEAST_OWN * events.total;
  }

  /** @param {Place} place */
  #picking({ method, line }) {
    return { method: this.#recording.code.methods[method].key, line: line || null };
  }

  /**
   * The kind to see a place in: the preferred one, or one that was recorded with it, or else that
   * in which the place has the largest share.
   * @param {Place} place
   * @param {Events | undefined} preferred
   * @param {import("./selection.js").Selection} selection
   */
  #kindWith({ method, line }, preferred, selection) {
    const { stacks, code, profiles } = this.#recording;
    const tips = stacks
      .tipsThrough(code.framesOf(method, line))
      .map((it, tip) => it & (selection.tips?.[tip] ?? 1));
    /** @param {Events} events */
    const shareIn = (events) =>
      events.profile.hasStacks ? events.totalOf({ ...selection, tips }) / (events.total || 1) : 0;
    if (preferred && shareIn(preferred) > 0) return preferred;
    /** @param {Events} events */
    const kinship = (events) => Number(events.profile.origin === preferred?.profile.origin);
    return profiles
      .map((events) => ({ events, share: shareIn(events) }))
      .filter(({ share }) => share > 0)
      .sort((a, b) => kinship(b.events) - kinship(a.events) || b.share - a.share)[0]?.events;
  }

  /** @param {Place} place */
  #nodeOf({ method, line }) {
    this.#scene.update();
    return this.#scene.view.nodesWith(this.#recording.code.framesOf(method, line)).at(0);
  }

  /** @param {Place} place */
  #zoomIfNarrow(place) {
    const { view } = this.#scene;
    const node = this.#nodeOf(place);
    if (node && view.tree.totalOf(node) < NARROW * view.total)
      address.amend({ zoom: view.pathTo(node) });
  }
}
