// The search box, and its list of all that the page has by that name.

import { address } from "./address.js";
import { byId, element } from "./dom.js";

/**
 * @typedef {(text: string) => boolean} Matcher
 * @typedef {{what: string, text: string, go: () => void}} Hit
 */

const HITS_OF_A_SORT = 8;

/**
 * Ignores case. Names are full of dots and dollars, so only text between slashes is a regular
 * expression. Null for no text, or for an expression that is not valid.
 * @param {string} typed
 * @returns {Matcher | null}
 */
export function matcherFor(typed) {
  const query = typed.trim();
  const isExpression = query.length > 2 && query.startsWith("/") && query.endsWith("/");
  // Line 49 is not line 490.
  const plain =
    query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + (/\.[a-z]+:\d+$/i.test(query) ? "(?!\\d)" : "");
  try {
    const pattern = new RegExp(isExpression ? query.slice(1, -1) : plain, "i");
    return query === "" ? null : (text) => pattern.test(text);
  } catch {
    return null;
  }
}

export class SearchBox {
  #box = byId("search", HTMLInputElement);
  #list = byId("hits", HTMLElement);
  /** @type {Hit[]} */
  #hits = [];
  #active = 0;
  #find;

  /** @param {(matches: Matcher) => Hit[][]} find by sort, each with the likeliest first */
  constructor(find) {
    this.#find = find;
    this.#box.addEventListener("input", () => {
      address.go({ q: this.#box.value }, "search");
      this.#open();
    });
    this.#box.addEventListener("keydown", (event) => {
      if (this.#onKey(event.key)) event.preventDefault();
    });
    this.#box.addEventListener("blur", () => this.#show(false));
    // The box keeps the focus, or the list would close before the click.
    this.#list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  render() {
    if (this.#box.value !== address.get("q")) this.#box.value = address.get("q");
  }

  #open() {
    const matches = matcherFor(this.#box.value);
    const sorts = matches ? this.#find(matches) : [];
    this.#hits = sorts.flatMap((hits) => hits.slice(0, HITS_OF_A_SORT));
    const rows = this.#hits.map((hit, at) => {
      const row = element("li", "", element("small", "", hit.what), element("span", "", hit.text));
      row.id = `hit-${at}`;
      row.role = "option";
      row.addEventListener("click", () => this.#choose(hit));
      return row;
    });
    const more = sorts.flat().length - rows.length;
    const note = !matches
      ? "Not a valid regular expression"
      : rows.length === 0
        ? "Nothing has that name"
        : more > 0
          ? `${more.toLocaleString("en")} more`
          : "";
    this.#list.replaceChildren(...rows, ...(note ? [element("li", "none", note)] : []));
    this.#show(this.#box.value.trim() !== "");
    this.#activate(0);
  }

  /** @param {boolean} isOpen */
  #show(isOpen) {
    this.#list.hidden = !isOpen;
    this.#box.ariaExpanded = String(isOpen);
  }

  /** @param {number} at */
  #activate(at) {
    document.getElementById(`hit-${this.#active}`)?.removeAttribute("aria-selected");
    this.#active = Math.max(0, Math.min(at, this.#hits.length - 1));
    const row = document.getElementById(`hit-${this.#active}`);
    row?.setAttribute("aria-selected", "true");
    if (at !== 0 || this.#list.scrollTop > 0) row?.scrollIntoView({ block: "nearest" });
    this.#box.setAttribute("aria-activedescendant", row?.id ?? "");
  }

  /** @param {Hit | undefined} hit */
  #choose(hit) {
    if (hit === undefined) return;
    this.#box.blur();
    hit.go();
  }

  /**
   * @param {string} key
   * @returns {boolean} whether the key was ours
   */
  #onKey(key) {
    if (key === "Escape") {
      address.go({ q: null });
      this.#box.blur();
    } else if (key === "Enter") {
      if (this.#list.hidden) this.#open();
      this.#choose(this.#hits[this.#active]);
    } else if (key === "ArrowDown" || key === "ArrowUp") {
      if (this.#list.hidden) this.#open();
      else this.#activate(this.#active + (key === "ArrowDown" ? 1 : -1));
    } else {
      return false;
    }
    return true;
  }
}
