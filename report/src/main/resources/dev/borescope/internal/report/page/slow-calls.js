// The slowest traced calls, and the story of the one that is picked.

import { button, byId, element, refill } from "./dom.js";

/** @typedef {import("./data.js").SlowCall} SlowCall */

export class SlowCalls {
  /** @type {SlowCall | undefined} */
  #picked;
  #all;
  #listed;
  #onPick;
  #onKind;

  /**
   * @param {SlowCall[]} calls
   * @param {(call: SlowCall) => void} onPick selects its thread and range
   * @param {(kindId: string) => void} onKind shows that profile's graph
   */
  constructor(calls, onPick, onKind) {
    this.#all = this.#listed = calls;
    this.#onPick = onPick;
    this.#onKind = onKind;
    byId("show-calls", HTMLElement).hidden = calls.length === 0;
  }

  /**
   * Keeps to the calls that a selection touches. A pick's own would leave little else.
   * @param {import("./events.js").Selection} selection
   */
  filter({ threads, range }) {
    this.#listed = this.#all.filter(
      ({ thread, start, nanos }) =>
        (threads?.includes(thread) ?? true) &&
        (!range || (start < range.to && start + nanos > range.from)),
    );
    this.#picked = this.#listed.find((call) => call === this.#picked) ?? this.#listed[0];
    this.#render();
  }

  /** @param {SlowCall} call */
  pick(call) {
    if (!this.#listed.includes(call)) this.#listed = this.#all;
    this.#picked = call;
    this.#render();
    this.#onPick(call);
  }

  #render() {
    const rows = this.#listed.map((call) => {
      const name = button("", () => this.pick(call), call.briefText);
      name.id = `call-${this.#all.indexOf(call)}`;
      name.ariaPressed = String(call === this.#picked);
      const cells = [element("td", "", call.length), element("td", "name", name)];
      return element("tr", call === this.#picked ? "call selected" : "call", ...cells);
    });
    refill(byId("calls", HTMLElement), rows);
    const none = element(
      "p",
      "",
      `None of the ${this.#all.length} slowest calls is in the selection.`,
    );
    byId("story", HTMLElement).replaceChildren(
      ...(this.#picked ? this.#story(this.#picked) : [none]),
    );
  }

  /** @param {SlowCall} call */
  #story(call) {
    const sections = call.sections.flatMap(({ title, kind, rows }) => {
      const heading = element("h3", "", title);
      const showGraph = () => {
        this.#onPick(call);
        this.#onKind(kind);
      };
      if (kind !== "" && rows.length > 0) heading.append(button("link", showGraph, "flame graph"));
      const lines = rows.map(([value, text]) =>
        element("li", "", element("span", "", value), text),
      );
      return [heading, element("ul", "", ...lines)];
    });
    return [
      element("h2", "", `${call.text} took ${call.length}`),
      element("p", "reason", call.reason),
      element("p", "", element("small", "", call.context)),
      ...sections,
    ];
  }
}
