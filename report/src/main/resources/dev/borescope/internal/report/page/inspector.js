// The column beside a view: the picked method with its lines, callers and callees, or else the
// hottest lines of the selection.

import { address, changeTest } from "./address.js";
import { copyButton } from "./clipboard.js";
import { briefName, OWNERS } from "./code.js";
import { button, byId, element, keyed, refill, swatch, wrappable } from "./dom.js";
import { splitMethod, sumLines } from "./methods.js";
import { amount, percent } from "./numbers.js";
import { NONE, ROOT } from "./stacks.js";
import { VERBS } from "./transforms.js";

const HOT_LINES = 10;
const NEIGHBOURS = 6;
const AROUND = [-2, -1, 0, 1, 2];

export class Inspector {
  #hasChanged = changeTest();
  #scene;
  #leads;

  /**
   * @param {import("./scene.js").Scene} scene
   * @param {import("./leads.js").Leads} leads
   */
  constructor(scene, leads) {
    this.#scene = scene;
    this.#leads = leads;
  }

  /** @param {boolean} isWanted */
  render(isWanted) {
    const { view, events, selection } = this.#scene;
    const column = byId("inspector", HTMLElement);
    const hasLines = view.code.frameLines.some((line) => line > 0);
    column.hidden = !isWanted || !events.profile.hasStacks || (view.picked === NONE && !hasLines);
    if (
      column.hidden ||
      !this.#hasChanged(events, selection, view.sums, view.picked, address.get("line"))
    )
      return;
    refill(column, view.picked === NONE ? this.#hotLines() : this.#method(view.picked));
  }

  #hotLines() {
    const { view, events, recording } = this.#scene;
    const lines = sumLines(view.sums, ROOT, events.profile.shape !== "STATE").slice(0, HOT_LINES);
    const items = lines.map(({ method, line, value }) => {
      const source = recording.sourceAt(method, line);
      const name = element("small", "", briefName(view.code.methods[method]));
      return this.#item(
        value,
        () => this.#leads.toPlace({ method, line }),
        view.code.place(method, line),
        " ",
        name,
        source ? element("code", "", source.trim()) : "",
      );
    });
    const title = element(
      "h2",
      "",
      "Hot lines ",
      element("small", "", `by ${events.profile.width}, ${this.#scene.scopeOf(events)}`),
    );
    return [
      title,
      items.length > 0
        ? element("ul", "amounts", ...items)
        : element("p", "none", "No sample here has a line of the application's."),
    ];
  }

  /** @param {number} method */
  #method(method) {
    const { view, events } = this.#scene;
    const { name, origin } = view.code.methods[method];
    const { self, total, callers, callees, lines } = splitMethod(view.sums, method);
    const close = keyed(
      "close",
      button("link close", () => address.go({ method: null, line: null }), "×"),
    );
    close.ariaLabel = "Close";
    const { comparison } = view;
    const figures = comparison
      ? comparison.describe({
          before: splitMethod(comparison.before, method).total,
          after: splitMethod(comparison.after, method).total,
        })
      : `Total ${percent(total, view.total)} (${amount(total)}), self ${percent(self, view.total)} (${amount(self)})`;
    const actions = /** @type {import("./transforms.js").Verb[]} */ (Object.keys(VERBS)).map(
      (verb) => {
        const { title, does, key } = VERBS[verb];
        const action = keyed(
          verb,
          button("", () => this.#leads.transform(verb, method), title),
        );
        action.title = `${does} (${key})`;
        return action;
      },
    );
    const place = { method, line: Number(address.get("line")) };
    return [
      element(
        "h2",
        "",
        close,
        keyed("copy", copyButton(name)),
        briefName(view.code.methods[method]),
      ),
      element("p", "", swatch(OWNERS[origin].id), element("small", "", ...wrappable(name))),
      element("p", "figures", figures, " ", element("small", "", this.#scene.scopeOf(events))),
      element(
        "p",
        "actions",
        keyed(
          "show",
          button("", () => this.#leads.toPlace(place), "Show"),
        ),
        ...actions,
      ),
      ...this.#lines(method, lines),
      ...this.#neighbours("Called by", callers),
      ...this.#neighbours("Calls", callees),
    ];
  }

  /**
   * @param {number} method
   * @param {[line: number, value: number][]} lines the hottest first
   */
  #lines(method, lines) {
    const { view, recording } = this.#scene;
    const picked = Number(address.get("line"));
    const hot = lines.filter(([line], at) => at < NEIGHBOURS || line === picked);
    if (hot.length === 0) return [];
    const values = new Map(lines);
    const near = hot.flatMap(([line]) => AROUND.map((step) => line + step));
    const numbers = [...new Set(near)]
      .filter((line) => recording.sourceAt(method, line) !== undefined)
      .sort((a, b) => a - b);
    if (numbers.length === 0) {
      const items = hot.map(([line, value]) => {
        const item = this.#item(
          value,
          () => this.#leads.pick({ method, line }),
          view.code.place(method, line),
        );
        item.classList.toggle("picked", line === picked);
        return item;
      });
      return [element("h3", "", "Lines"), element("ul", "amounts", ...items)];
    }
    const texts = numbers.map((line) => recording.sourceAt(method, line) ?? "");
    const indent = Math.min(...texts.filter(Boolean).map((text) => text.search(/\S/)));
    const rows = numbers.map((line, at) => {
      const value = values.get(line);
      const cells = [
        element("span", "", value ? percent(value, view.total) : ""),
        element("small", "", String(line)),
        element("code", "", texts[at].slice(indent)),
      ];
      const row = element("li", value ? "hot" : "", ...cells);
      row.classList.toggle("picked", line === picked);
      row.classList.toggle("gap", at > 0 && numbers[at - 1] !== line - 1);
      return row;
    });
    return [element("h3", "", view.code.methods[method].file), element("ul", "source", ...rows)];
  }

  /**
   * @param {string} title
   * @param {[method: number, value: number][]} all the largest first
   */
  #neighbours(title, all) {
    const { methods } = this.#scene.view.code;
    const items = all.slice(0, NEIGHBOURS).map(([method, value]) => {
      const item = this.#item(
        value,
        () => this.#leads.pick({ method, line: 0 }),
        briefName(methods[method]),
      );
      item.title = methods[method].name;
      return item;
    });
    const rest =
      all.length > NEIGHBOURS ? [element("li", "none", `${all.length - NEIGHBOURS} more`)] : [];
    return all.length === 0
      ? []
      : [element("h3", "", title), element("ul", "amounts", ...items, ...rest)];
  }

  /**
   * @param {number} value
   * @param {() => void} lead
   * @param {...(Node | string)} name
   */
  #item(value, lead, ...name) {
    const link = button("plain", lead, ...name);
    return element(
      "li",
      "",
      element("span", "", percent(value, this.#scene.view.total)),
      keyed(link.textContent, link),
    );
  }
}
