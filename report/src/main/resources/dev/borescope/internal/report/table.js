// The table of hot methods. It follows the graph's thread filter, zoom and search.

import { amount, byId, element, percent, swatch } from "./dom.js";
import { NONE, ROOT } from "./profile.js";

const FIRST_ROWS = 20;
const MORE_ROWS = 100;
const NEIGHBOUR_ROWS = 6;

export class MethodTable {
  /** The method whose callers and callees are open. */
  selected = NONE;
  /** @type {boolean[] | null} by method, or null while there is no search */
  found = null;
  /** @type {"self" | "total"} */
  #order = "self";
  #limit = FIRST_ROWS;
  /** @type {import("./view.js").MethodTime[]} */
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

  /** Sums the tree again, after a change of threads or zoom. */
  recount() {
    const { profile, zoom } = this.#view;
    this.#times = this.#view.methodTimes();
    const scope = zoom === ROOT ? "" : `under ${profile.methodOf(zoom).name}; `;
    byId("scope", HTMLElement).textContent = `${scope}choose one to see its callers`;
  }

  render() {
    const order = this.#order;
    const listed = this.#times
      .filter(({ method }) => method === this.selected || (this.found?.[method] ?? true))
      .sort((a, b) => b[order] - a[order] || b.total - a.total);
    const shown = listed.filter((time, at) => at < this.#limit || time.method === this.selected);
    byId("methods", HTMLElement).replaceChildren(...shown.flatMap((time) => this.#rowsOf(time)));
    const more = byId("more", HTMLElement);
    more.hidden = shown.length === listed.length;
    more.textContent = `Show more of ${listed.length.toLocaleString("en")}`;
  }

  /** @param {import("./view.js").MethodTime} time */
  #rowsOf({ method, kind, self, total }) {
    const { id, label } = this.#view.profile.kinds[kind];
    const mark = swatch(id);
    mark.title = label;
    const isSelected = method === this.selected;
    const button = this.#buttonFor(method);
    if (!this.#view.comparison) button.prepend(mark);
    button.id = `method-${method}`;
    button.ariaExpanded = String(isSelected);
    const cells = [this.#shareCell(self), this.#shareCell(total), element("td", "name", button)];
    const row = element("tr", isSelected ? "method selected" : "method", ...cells);
    return isSelected ? [row, this.#neighboursRow(method)] : [row];
  }

  /** @param {number} value */
  #shareCell(value) {
    const whole = this.#view.total[ROOT];
    const cell = element("td", "share", percent(value, whole), element("small", "", amount(value)));
    cell.style.setProperty("--share", `${(100 * value) / whole}%`);
    return cell;
  }

  /** @param {number} method */
  #neighboursRow(method) {
    const { callers, callees } = this.#view.neighbours(method);
    const lists = [...this.#list("Called by", callers), ...this.#list("Calls", callees)];
    const cell = element("td", "name", ...lists);
    cell.setAttribute("colspan", "3");
    return element("tr", "neighbours", cell);
  }

  /**
   * @param {string} title
   * @param {Map<number, number>} valueByMethod
   */
  #list(title, valueByMethod) {
    const all = [...valueByMethod].filter(([, value]) => value > 0).sort((a, b) => b[1] - a[1]);
    if (all.length === 0) return [];
    /** @type {(value: number, name: Node | string) => HTMLElement} */
    const item = (value, name) =>
      element("li", "", element("span", "", percent(value, this.#view.total[ROOT])), name);
    const rest = all.splice(NEIGHBOUR_ROWS);
    const items = all.map(([method, value]) => item(value, this.#buttonFor(method)));
    if (rest.length > 0) {
      const value = rest.reduce((sum, [, part]) => sum + part, 0);
      items.push(item(value, `${rest.length} more`));
    }
    return [element("h3", "", title), element("ul", "", ...items)];
  }

  /** @param {number} method */
  #buttonFor(method) {
    const button = element("button", "", this.#view.profile.methods[method].name);
    button.addEventListener("click", () => {
      this.#onSelect(method === this.selected ? NONE : method);
      // The table was rebuilt, and the focus must not fall back to the top of the page.
      document.getElementById(`method-${method}`)?.focus();
    });
    return button;
  }
}
