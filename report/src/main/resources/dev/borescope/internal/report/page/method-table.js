// The table of hot methods. It follows the selection, the zoom and the search.

import { button, byId, element, refill, swatch } from "./dom.js";
import { splitMethod, sumMethods } from "./methods.js";
import { percent, shareCell } from "./numbers.js";
import { NONE, ROOT } from "./stacks.js";

const FIRST_ROWS = 20;
const MORE_ROWS = 100;
const NEIGHBOUR_ROWS = 6;

export class MethodTable {
  /** The method whose callers, callees and lines are open. */
  selected = NONE;
  /** @type {boolean[] | null} by method, or null while there is no search */
  found = null;
  /** @type {"self" | "total"} */
  #order = "self";
  #limit = FIRST_ROWS;
  /** @type {import("./methods.js").MethodSum[]} */
  #times = [];
  #view;
  #onSelect;

  /**
   * @param {import("./view.js").View} view
   * @param {(method: number) => void} onSelect
   */
  constructor(view, onSelect) {
    this.#view = view;
    this.#onSelect = onSelect;
    for (const order of /** @type {const} */ (["self", "total"])) {
      byId(`by-${order}`, HTMLElement).addEventListener("click", () => {
        byId(`by-${this.#order}`, HTMLElement).ariaSort = null;
        byId(`by-${order}`, HTMLElement).ariaSort = "descending";
        this.#order = order;
        this.render();
      });
    }
    byId("more", HTMLElement).addEventListener("click", () => {
      this.#limit += MORE_ROWS;
      this.render();
    });
  }

  /** Sums the tree again, after a change of selection or zoom. */
  recount() {
    const view = this.#view;
    this.#times = sumMethods(view);
    const scope = view.scope === ROOT ? "" : `under ${view.methodOf(view.scope).name}; `;
    byId("scope", HTMLElement).textContent = `${scope}choose one for its callers and lines`;
  }

  render() {
    const order = this.#order;
    const listed = this.#times
      .filter(({ method }) => method === this.selected || (this.found?.[method] ?? true))
      .sort((a, b) => b[order] - a[order] || b.total - a.total);
    const shown = listed.filter((time, at) => at < this.#limit || time.method === this.selected);
    refill(
      byId("methods", HTMLElement),
      shown.flatMap((time) => this.#rowsOf(time)),
    );
    const more = byId("more", HTMLElement);
    more.hidden = shown.length === listed.length;
    more.textContent = `Show more of ${listed.length.toLocaleString("en")}`;
  }

  /** @param {import("./methods.js").MethodSum} time */
  #rowsOf({ method, kind, self, total }) {
    const view = this.#view;
    const { id, label } = view.stacks.kinds[kind];
    const mark = swatch(id);
    mark.title = label;
    const isSelected = method === this.selected;
    const name = this.#buttonFor(method);
    if (!view.comparison) name.prepend(mark);
    name.id = `method-${method}`;
    name.ariaExpanded = String(isSelected);
    const cells = [
      shareCell(self, view.total),
      shareCell(total, view.total),
      element("td", "name", name),
    ];
    const row = element("tr", isSelected ? "method selected" : "method", ...cells);
    return isSelected ? [row, this.#neighboursRow(method)] : [row];
  }

  /** @param {number} method */
  #neighboursRow(method) {
    const { callers, callees, lines } = splitMethod(this.#view, method);
    const { file } = this.#view.stacks.methods[method];
    const cell = element(
      "td",
      "name",
      ...this.#list("Called by", callers, (caller) => this.#buttonFor(caller)),
      ...this.#list("Calls", callees, (callee) => this.#buttonFor(callee)),
      ...this.#list("Lines", lines, (line) => (file ? `${file}:${line}` : `line ${line}`)),
    );
    cell.colSpan = 3;
    return element("tr", "neighbours", cell);
  }

  /**
   * @param {string} title
   * @param {Map<number, number>} values
   * @param {(key: number) => Node | string} nameOf
   */
  #list(title, values, nameOf) {
    const all = [...values].sort((a, b) => b[1] - a[1]);
    if (all.length === 0) return [];
    /** @type {(value: number, name: Node | string) => HTMLElement} */
    const item = (value, name) =>
      element("li", "", element("span", "", percent(value, this.#view.total)), name);
    const rest = all.splice(NEIGHBOUR_ROWS);
    const items = all.map(([key, value]) => item(value, nameOf(key)));
    if (rest.length > 0) {
      const value = rest.reduce((sum, [, part]) => sum + part, 0);
      items.push(item(value, `${rest.length} more`));
    }
    return [element("h3", "", title), element("ul", "", ...items)];
  }

  /** @param {number} method */
  #buttonFor(method) {
    const choose = () => {
      this.#onSelect(method === this.selected ? NONE : method);
      document.getElementById(`method-${method}`)?.focus();
    };
    return button("", choose, this.#view.stacks.methods[method].name);
  }
}
