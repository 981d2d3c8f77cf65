// What the address comes to: the kind, the selection, the transformed stacks and their sums. Each is
// worked out again only if what it depends on has changed. Knows no element.

import { address, changeTest } from "./address.js";
import { Comparison } from "./change.js";
import { setUnit } from "./numbers.js";
import { matcherFor } from "./search.js";
import { EVERYTHING, onSide, readSelection, SELECTING } from "./selection.js";
import { NONE } from "./stacks.js";
import { Sums } from "./sums.js";
import { transformed, VERBS } from "./transforms.js";
import { View } from "./view.js";

export class Scene {
  /** A new object after each change. */
  selection = EVERYTHING;
  /** @type {import("./transforms.js").Transform[]} */
  transforms = [];
  #hasStacks = changeTest();
  #hasSelection = changeTest();
  #hasSums = changeTest();
  #hasTree = changeTest();
  #hasSearch = changeTest();
  /** @type {Sums | undefined} kept, since it takes long to make */
  #plainSums;

  /** @param {import("./recording.js").Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.view = new View(recording.stacks);
    this.#plainSums = this.view.sums;
    this.events = recording.profiles[recording.data.first];
  }

  get isFiltered() {
    return address.entries(...SELECTING).length > 0;
  }

  update() {
    const { recording, view } = this;
    const { data, code } = recording;
    this.events = recording.kind(address.get("kind")) ?? recording.profiles[data.first];
    setUnit(this.events.profile.unit);
    if (this.#hasStacks(address.all("transform").join("\n"), address.has("fold"))) {
      this.transforms = address.all("transform").flatMap((text) => this.#parse(text));
      const stacks = transformed(recording.stacks, this.transforms, address.has("fold"));
      view.sums = stacks === this.#plainSums?.stacks ? this.#plainSums : new Sums(stacks);
    }
    if (this.#hasSelection(JSON.stringify(address.entries(...SELECTING, "before")))) {
      const selection = readSelection(data, view.stacks.keptTips);
      this.selection = data.diff
        ? onSide(selection, address.has("before") ? "before" : "after")
        : selection;
    }
    const hasSums = this.#hasSums(this.events, this.selection, view.sums);
    if (hasSums) this.events.sumInto(this.selection, view.sums);
    if (hasSums && data.diff)
      view.comparison = new Comparison(view, data.diff, this.events, this.selection);
    if (this.#hasTree(address.has("inverted")) || hasSums) view.grow(address.has("inverted"));
    if (this.#hasSearch(address.get("q"), view.stacks)) {
      const matches = matcherFor(address.get("q"));
      view.highlight(matches && code.framesFound(matches));
    }
    view.zoomAlong(address.get("zoom"));
    view.picked = code.numbers.get(address.get("method")) ?? NONE;
    view.showsKinds = address.has("tiers");
  }

  /**
   * Says what a table's figures are of.
   * @param {import("./events.js").Events} events
   * @param {import("./selection.js").Selection} selection
   */
  scopeOf(events, selection = this.selection) {
    const ignored = events.ignored(selection);
    const but = ignored.length > 0 ? `, but not by ${ignored.join(" or ")}` : "";
    return this.isFiltered ? `in the selection${but}` : "in the whole recording";
  }

  /** @param {string} text such as focus:shop.Cart.add */
  #parse(text) {
    const verbs = /** @type {import("./transforms.js").Verb[]} */ (Object.keys(VERBS));
    const verb = verbs.find((it) => text.startsWith(`${it}:`));
    const method = this.recording.code.numbers.get(text.slice(text.indexOf(":") + 1));
    return verb === undefined || method === undefined ? [] : [{ verb, method }];
  }
}

/**
 * As the address has it.
 * @param {import("./transforms.js").Transform} transform
 * @param {import("./code.js").Code} code
 */
export function transformText({ verb, method }, code) {
  return `${verb}:${code.methods[method].key}`;
}
