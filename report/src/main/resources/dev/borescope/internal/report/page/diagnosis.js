// The list of findings or suspects at the side. The one that is being followed shows its evidence.

import { address, changeTest } from "./address.js";
import { button, byId, element, keyed, refill, wrappable } from "./dom.js";

/** @typedef {{text: string, evidence: string[]}} Item */

export class Diagnosis {
  #hasChanged = changeTest();
  #items;
  #ifNone;
  #follow;
  #markUp;

  /**
   * @param {Item[]} items
   * @param {string} ifNone
   * @param {(index: number) => void} follow
   * @param {(evidence: string[]) => Node[]} markUp
   */
  constructor(items, ifNone, follow, markUp) {
    this.#items = items;
    this.#ifNone = ifNone;
    this.#follow = follow;
    this.#markUp = markUp;
  }

  render() {
    const followed = Number(address.get("finding")) - 1;
    if (!this.#hasChanged(followed)) return;
    const cards = this.#items.map(({ text, evidence }, index) => {
      const head = keyed(
        `finding-${index + 1}`,
        button("", () => this.#follow(index), ...wrappable(text)),
      );
      head.ariaCurrent = String(index === followed);
      const isOpen = index === Math.max(followed, 0);
      const body = isOpen ? this.#markUp(evidence) : [];
      return element("li", index === followed ? "finding followed" : "finding", head, ...body);
    });
    refill(
      byId("findings", HTMLElement),
      cards.length > 0 ? cards : [element("li", "none", this.#ifNone)],
    );
    if (followed > 0) cards[followed]?.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {import("./search.js").Matcher} matches
   * @returns {import("./search.js").Hit[]}
   */
  find(matches) {
    return this.#items.flatMap(({ text, evidence }, index) =>
      [text, ...evidence].some(matches)
        ? [{ what: "finding", text, go: () => this.#follow(index) }]
        : [],
    );
  }
}

/**
 * Makes links of the parts of a text that lead somewhere.
 * @param {string} text
 * @param {RegExp} pattern with one group, which is all of it
 * @param {(part: string) => (() => void) | undefined} leadOf
 */
export function withLinks(text, pattern, leadOf) {
  return text.split(pattern).flatMap((part, at) => {
    const lead = at % 2 === 1 ? leadOf(part) : undefined;
    if (lead === undefined) return wrappable(part);
    // Unlike a button, this wraps with the text around it.
    const link = element("a", "link", ...wrappable(part));
    link.role = "link";
    link.tabIndex = 0;
    link.addEventListener("click", lead);
    link.addEventListener("keydown", ({ key }) => key === "Enter" && lead());
    return [link];
  });
}
