// The view, which is kept in the URL's fragment and nowhere else. A control changes the address,
// and the page is drawn from it, so a reload, Back and a link need no code of their own.

/** @typedef {Record<string, string | string[] | number | boolean | null>} Changes empty or false removes a key */

class Address {
  #values = new URLSearchParams(location.hash.slice(1));
  #render = () => {};
  #lastRun = "";

  /** @param {() => void} render called now, and after each change */
  follow(render) {
    this.#render = render;
    addEventListener("hashchange", () => {
      this.#values = new URLSearchParams(location.hash.slice(1));
      this.#lastRun = "";
      render();
    });
    render();
  }

  get isEmpty() {
    return this.#values.size === 0;
  }

  /** @param {string} key */
  get(key) {
    return this.#values.get(key) ?? "";
  }

  /** @param {string} key */
  has(key) {
    return this.#values.has(key);
  }

  /** @param {string} key */
  all(key) {
    return this.#values.getAll(key);
  }

  /** @param {...string} prefixes */
  entries(...prefixes) {
    return [...this.#values].filter(([key]) => prefixes.some((it) => key.startsWith(it)));
  }

  /**
   * The changes that remove every key with one of some prefixes.
   * @param {...string} prefixes
   * @returns {Changes}
   */
  without(...prefixes) {
    return Object.fromEntries(this.entries(...prefixes).map(([key]) => [key, null]));
  }

  /**
   * Takes a step that Back undoes.
   * @param {Changes} changes
   * @param {string} run steps of one run in a row, such as the letters of a word, count as one
   */
  go(changes, run = "") {
    const continues = run !== "" && run === this.#lastRun;
    if (this.#change(changes, continues)) this.#lastRun = run;
  }

  /**
   * Adds to the last step.
   * @param {Changes} changes
   */
  amend(changes) {
    this.#change(changes, true);
  }

  /** @param {string} key */
  toggle(key) {
    this.go({ [key]: !this.has(key) });
  }

  /**
   * @param {Changes} changes
   * @param {boolean} replaces
   */
  #change(changes, replaces) {
    const values = this.#values;
    values.sort();
    const before = String(values);
    for (const [key, value] of Object.entries(changes)) {
      values.delete(key);
      for (const each of [value].flat()) {
        if (each !== null && each !== false && each !== "")
          values.append(key, each === true ? "1" : String(each));
      }
    }
    values.sort();
    if (String(values) === before) return false;
    history[replaces ? "replaceState" : "pushState"](null, "", `#${values}`);
    this.#render();
    return true;
  }
}

export const address = new Address();

/** Returns a test of whether some values differ from those of its last call, to skip work by. */
export function changeTest() {
  /** @type {unknown[] | null} */
  let last = null;
  return (/** @type {unknown[]} */ ...values) => {
    const isSame = last !== null && values.every((value, at) => Object.is(value, last?.[at]));
    last = values;
    return !isSame;
  };
}
