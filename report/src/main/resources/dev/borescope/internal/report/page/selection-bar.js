// The bar that says what is selected, and lets each part of that go.

import { address } from "./address.js";
import { briefName } from "./code.js";
import { button, byId, element, keyed, refill } from "./dom.js";
import { counted, duration } from "./numbers.js";
import { transformText } from "./scene.js";
import { cleared, SIDE, select, WHERE } from "./selection.js";
import { onClick } from "./shell.js";
import { sameThreads } from "./threads.js";
import { titleOf } from "./totals.js";
import { VERBS } from "./transforms.js";

export class SelectionBar {
  #boxes = [byId("from", HTMLInputElement), byId("to", HTMLInputElement)];
  /** While the reader types, the boxes keep what was typed. */
  #isTyping = false;
  #scene;

  /** @param {import("./scene.js").Scene} scene */
  constructor(scene) {
    const { timeline } = scene.recording.data;
    this.#scene = scene;
    const range = byId("range", HTMLElement);
    byId("selection", HTMLElement).hidden = false;
    range.hidden = !timeline;
    this.#boxes[1].placeholder = ((timeline?.nanos ?? 0) / 1e9).toFixed(1);
    range.addEventListener("input", () => {
      this.#isTyping = true;
    });
    range.addEventListener("keydown", ({ key }) => key === "Enter" && this.#take(true));
    range.addEventListener("focusout", ({ relatedTarget }) =>
      this.#take(!this.#boxes.some((box) => box === relatedTarget)),
    );
    onClick("clear", () => address.go(cleared()));
  }

  render() {
    const { recording, events, selection, transforms } = this.#scene;
    const { data, code, groups } = recording;
    const { threads, range, where, request } = selection;
    if (!this.#isTyping) {
      [range?.from, range?.to].forEach((nanos, at) => {
        this.#boxes[at].value = nanos === undefined ? "" : String(Number((nanos / 1e9).toFixed(4)));
        this.#boxes[at].ariaInvalid = null;
      });
    }
    const ignored = events.ignored(selection);
    /** @type {(what: string, text: string, remove: () => void, part?: string) => HTMLElement} */
    const chip = (what, text, remove, part = what) => {
      const close = keyed(`${what} ${text}`, button("link", remove, "×"));
      close.ariaLabel = `Remove ${what} ${text}`;
      const note = ignored.includes(part)
        ? [element("small", "unfollowed", `${titleOf(events.profile)} does not follow this`)]
        : [];
      const made = element(
        "li",
        "",
        element("small", "", what),
        element("span", "", text),
        ...note,
        close,
      );
      made.title = text;
      return made;
    };
    const call = data.slowCalls?.[Number(address.get("call")) - 1];
    const slow = data.slowRequests?.[request - 1];
    const pool = groups.find((group) => sameThreads(group.threads, threads));
    const names =
      pool?.name ??
      (threads?.length === 1 ? data.threads[threads[0]] : counted(threads?.length ?? 0, "thread"));
    const chips = [
      call && chip("call", call.briefText, () => address.go({ call: null, shown: null })),
      slow &&
        chip("request", `${slow.endpoint}, ${duration(slow.nanos)}`, () =>
          address.go({ request: null, shown: null }),
        ),
      range &&
        !call &&
        ignored.includes("range") &&
        chip("range", "", () => select(selection, { range: null })),
      threads &&
        chip(threads.length > 1 ? "threads" : "thread", names, () =>
          select(selection, { threads: null }),
        ),
      ...where
        .filter(([key]) => key !== SIDE)
        .map(([key, value]) => chip(key, value, () => address.go({ [WHERE + key]: null }))),
      ...transforms.map((it) => {
        const transform = address
          .all("transform")
          .filter((text) => text !== transformText(it, code));
        return chip(
          VERBS[it.verb].done,
          briefName(code.methods[it.method]),
          () => address.go({ transform, zoom: null }),
          "transforms",
        );
      }),
    ].filter((it) => it instanceof HTMLElement);
    const isPartial =
      !data.diff && recording.profiles.some((it) => it.ignored(selection).length > 0);
    const note =
      chips.length === 0 && !range
        ? "The whole recording. Choose a row, a thread or a range to narrow every view."
        : isPartial
          ? "A figure with * does not follow all of this."
          : "";
    refill(byId("chips", HTMLElement), [...chips, ...(note ? [element("li", "none", note)] : [])]);
    byId("clear", HTMLButtonElement).disabled = Object.keys(cleared()).length === 0;
  }

  /**
   * An empty box stands for that end of the recording. Ends in the wrong order are swapped only at
   * the last, since the other is usually typed next.
   * @param {boolean} isLast
   */
  #take(isLast) {
    if (!this.#isTyping) return;
    const { recording, selection } = this.#scene;
    const texts = this.#boxes.map(({ value }) =>
      value.replace(",", ".").replace(/s\s*$/, "").trim(),
    );
    const ends = texts.map((text, at) =>
      text === "" ? at * ((recording.data.timeline?.nanos ?? 0) + 1) : 1e9 * Number(text),
    );
    this.#boxes.forEach((box, at) => {
      box.ariaInvalid = Number.isFinite(ends[at]) ? null : "true";
    });
    if (!ends.every(Number.isFinite) || (!isLast && ends[0] >= ends[1])) return;
    this.#isTyping = !isLast;
    const range = { from: Math.min(...ends), to: Math.max(...ends) };
    select(selection, { range: texts.join("") === "" ? null : range }, "range");
    this.render();
  }
}
