// The tables of hot lines, and of states or classes. They follow the selection and the zoom.

import { button, byId, element, refill } from "./dom.js";
import { HotLines } from "./methods.js";
import { counted, shareCell } from "./numbers.js";
import { NONE } from "./stacks.js";

const SIDE_ROWS = 12;
const BY_ROWS = 200;

export class SideTables {
  #view;
  #lines;
  #onMethod;
  #onLabel;

  /**
   * @param {import("./view.js").View} view
   * @param {(method: number) => void} onMethod
   * @param {(label: number) => void} onLabel
   */
  constructor(view, onMethod, onLabel) {
    this.#view = view;
    this.#lines = new HotLines(view.stacks);
    this.#onMethod = onMethod;
    this.#onLabel = onLabel;
  }

  /**
   * @param {import("./events.js").Events} events
   * @param {import("./events.js").Selection} selection
   */
  render(events, selection) {
    const view = this.#view;
    const { profile } = events;
    /** @type {(count: number) => string} */
    const about = (count) =>
      profile.counted
        ? `about ${counted(Math.round(Number(count.toPrecision(3))), profile.counted)}`
        : "";

    const lines = this.#lines.sum(view, profile.shape !== "STATE").slice(0, SIDE_ROWS);
    const lineRows = lines.map(({ method, line, value, count }) => {
      const { name, file } = view.stacks.methods[method];
      const place = button(
        "",
        () => this.#onMethod(method),
        file ? `${file}:${line}` : `line ${line}`,
      );
      return sideRow(value, view.total, place, [name, about(count)].filter(Boolean).join(", "));
    });
    fillSide("lines", profile.linesTitle, lineRows);

    const { stacks, scope, comparison } = view;
    const labels = comparison ? [] : events.byLabel(selection, (tip) => stacks.isUnder(tip, scope));
    const whole = labels.reduce((sum, { value }) => sum + value, 0);
    const labelRows = labels.slice(0, SIDE_ROWS).map(({ label, name, value, count }) => {
      const isChosen = label === selection.label;
      const choice = button("", () => this.#onLabel(isChosen ? NONE : label), name);
      choice.id = `label-${label}`;
      choice.ariaPressed = String(isChosen);
      return sideRow(value, selection.label === NONE ? view.total : whole, choice, about(count));
    });
    fillSide("labels", profile.labelsTitle, labelRows);

    const byRows = events
      .byKey(selection, (tip) => stacks.isUnder(tip, scope))
      .slice(0, BY_ROWS)
      .map(({ name, value, count }) => sideRow(value, view.total, name, about(count)));
    fillSide("by", profile.byTitle, byRows);
  }
}

/**
 * @param {number} value
 * @param {number} whole
 * @param {Node | string} name
 * @param {string} remark
 */
function sideRow(value, whole, name, remark) {
  const text = element("td", "name", name, " ", element("small", "", remark));
  return element("tr", "", shareCell(value, whole), text);
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Node[]} rows
 */
function fillSide(id, title, rows) {
  byId(`${id}-card`, HTMLElement).hidden = rows.length === 0;
  byId(`${id}-title`, HTMLElement).textContent = title;
  refill(byId(id, HTMLElement), rows);
}
