// Every table: it sorts by any column and filters by any text, and its rows lead somewhere. Both
// choices are in the address.

import { address } from "./address.js";
import { copy, copyButton } from "./clipboard.js";
import { button, element, keyed, refill, wrappable } from "./dom.js";
import { matcherFor } from "./search.js";

const FIRST_ROWS = 50;
const MORE_ROWS = 200;

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => number | string} value what it sorts by; text makes it a column of names
 * @property {(row: Row) => (Node | string)[] | string} [cell] if that is not the value
 * @property {(row: Row) => number} [bar] from 0 to 1
 * @property {string} [hint]
 */

/**
 * @template Row
 * @typedef {object} Content
 * @property {Column<Row>[]} columns the first has the row's name
 * @property {Row[]} rows
 * @property {string} order the title of the column to sort by at first, after a minus if downwards
 * @property {string} caption what the figures are of
 * @property {(row: Row, event: MouseEvent | KeyboardEvent) => void} choose
 * @property {(row: Row) => boolean} [isChosen]
 */

/** @template Row */
export class Table {
  #filter = element("input", "");
  #caption = element("small", "caption");
  #head = element("tr", "");
  #body = element("tbody", "");
  #foot = element("p", "none");
  #limit = FIRST_ROWS;
  #chosenName = "";
  #id;

  /** @param {string} id */
  constructor(id) {
    this.#id = id;
    const filter = this.#filter;
    filter.type = "search";
    filter.placeholder = filter.ariaLabel = "Filter rows";
    filter.spellcheck = false;
    filter.addEventListener("input", () => address.go({ [`filter.${id}`]: filter.value }, id));
    const table = element("table", "", element("thead", "", this.#head), this.#body);
    const rows = element("div", "rows", table, this.#foot);
    this.element = element("div", "panel", element("div", "bar", filter, this.#caption), rows);
    this.element.id = `${id}-table`;
  }

  /** @param {Content<Row>} content */
  show(content) {
    const { columns, isChosen = () => false } = content;
    const typed = address.get(`filter.${this.#id}`);
    if (this.#filter.value !== typed) this.#filter.value = typed;
    this.#caption.textContent = content.caption;
    const asked = address.get(`sort.${this.#id}`);
    const order = columns.some(({ title }) => title === asked.replace(/^-/, ""))
      ? asked
      : content.order;
    const listed = sorted(filtered(content, typed), columns, order);
    // A chosen row that is far down goes on top, where it hides no other.
    const first = listed.slice(0, this.#limit);
    const shown = first.some(isChosen) ? first : [...listed.filter(isChosen).slice(0, 1), ...first];
    const [sample] = content.rows;
    const isName = columns.map(
      (it, at) => at === 0 || (sample !== undefined && typeof it.value(sample) === "string"),
    );
    refill(
      this.#head,
      columns.map((column, at) => this.#heading(column, isName[at], order)),
    );

    const rows = shown.map((row) => this.#row(row, content, isName));
    const chosen = rows.find((row) => row.ariaSelected === "true");
    if (rows.length > 0) (chosen ?? rows[0]).tabIndex = 0;
    const hadFocus = this.#body.contains(document.activeElement);
    refill(this.#body, rows);
    const chosenName = chosen?.dataset.key ?? "";
    if (chosenName !== this.#chosenName && !hadFocus) chosen?.scrollIntoView({ block: "nearest" });
    this.#chosenName = chosenName;

    const showMore = () => {
      this.#limit += MORE_ROWS;
      this.show(content);
    };
    const more = keyed(
      `more-${this.#id}`,
      button("link", showMore, `Show more of ${listed.length.toLocaleString("en")}`),
    );
    const none =
      content.rows.length > 0 ? "No row matches the filter." : "Nothing is in the selection.";
    refill(this.#foot, shown.length < listed.length ? [more] : listed.length === 0 ? [none] : []);
  }

  /**
   * @param {Column<Row>} column
   * @param {boolean} isName
   * @param {string} order
   */
  #heading({ title, hint }, isName, order) {
    const [up, down] = [title, `-${title}`];
    const next = order === up ? down : order === down || isName ? up : down;
    const sort = button("", () => address.go({ [`sort.${this.#id}`]: next }), title);
    sort.title = hint ?? "";
    const heading = element("th", isName ? "name" : "", keyed(`sort-${title}`, sort));
    heading.ariaSort = order === up ? "ascending" : order === down ? "descending" : null;
    return heading;
  }

  /**
   * @param {Row} row
   * @param {Content<Row>} content
   * @param {boolean[]} isName
   */
  #row(row, { columns, choose, isChosen }, isName) {
    const name = String(columns[0].value(row));
    const cells = columns.map(({ value, cell, bar }, at) => {
      const made = element(
        "td",
        isName[at] ? "name" : bar ? "share" : "",
        ...[cell?.(row) ?? String(value(row))].flat().flatMap(wrappable),
      );
      if (bar) made.style.setProperty("--share", `${Math.min(100, 100 * (bar(row) || 0))}%`);
      return made;
    });
    const copier = copyButton(name);
    copier.tabIndex = -1;
    cells[0].prepend(copier);
    const made = keyed(name, element("tr", "row", ...cells));
    made.tabIndex = -1;
    made.ariaSelected = String(isChosen?.(row) ?? false);
    // A drag over a name selects its text, and leads nowhere.
    made.addEventListener(
      "click",
      (event) => (event.shiftKey || getSelection()?.isCollapsed !== false) && choose(row, event),
    );
    made.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === " ") choose(row, event);
      else if (event.key === "c" && !event.ctrlKey && !event.metaKey) copy(name);
      else if (!moveFocus(made, event.key)) return;
      event.preventDefault();
    });
    return made;
  }
}

/**
 * @template Row
 * @param {Content<Row>} content
 * @param {string} typed
 */
function filtered({ rows, columns }, typed) {
  const matches = matcherFor(typed);
  if (matches === null) return rows;
  return rows.filter((row) =>
    columns.map(({ value }) => value(row)).some((it) => typeof it === "string" && matches(it)),
  );
}

/**
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 * @param {string} order
 */
function sorted(rows, columns, order) {
  const sign = order.startsWith("-") ? -1 : 1;
  const { value } = columns.find(({ title }) => title === order.replace(/^-/, "")) ?? columns[0];
  const names = new Intl.Collator("en", { numeric: true });
  return rows
    .map((row) => ({ row, key: value(row) }))
    .sort(
      ({ key: a }, { key: b }) =>
        sign *
        (typeof a === "number" && typeof b === "number"
          ? a - b
          : names.compare(String(a), String(b))),
    )
    .map(({ row }) => row);
}

/**
 * @param {HTMLElement} row
 * @param {string} key
 * @returns {boolean} whether the key was ours
 */
function moveFocus(row, key) {
  /** @type {Record<string, Element | null | undefined>} */
  const targets = {
    ArrowUp: row.previousElementSibling ?? row,
    ArrowDown: row.nextElementSibling ?? row,
    Home: row.parentElement?.firstElementChild,
    End: row.parentElement?.lastElementChild,
  };
  const target = targets[key];
  if (target instanceof HTMLElement) target.focus();
  return target !== undefined;
}

/**
 * A view that is one table.
 * @template Row
 * @param {string} id
 * @param {string} title
 * @param {() => Content<Row>} content
 * @returns {import("./shell.js").Panel}
 */
export function tablePanel(id, title, content) {
  /** @type {Table<Row>} */
  const table = new Table(id);
  return { id, title, element: table.element, render: () => table.show(content()) };
}
