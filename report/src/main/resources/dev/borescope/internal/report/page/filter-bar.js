// The bar that says what is on show and lets it be changed by keyboard: kind, threads, label, range.

import { button, byId, element } from "./dom.js";
import { amount, counted, percent } from "./numbers.js";
import { NONE } from "./stacks.js";
import { sameThreads } from "./threads.js";

/** A list longer than this is of no use to pick from. */
const CHOICES = 1000;

/**
 * @typedef {import("./events.js").Events} Events
 * @typedef {import("./events.js").Selection} Selection
 */

export class FilterBar {
  #threads = byId("threads", HTMLSelectElement);
  #label = byId("label", HTMLSelectElement);
  #from = byId("from", HTMLInputElement);
  #to = byId("to", HTMLInputElement);
  /** @type {Events | null} whose amounts the lists have */
  #listed = null;
  /** @type {{name: string, threads: number[]}[]} */
  #choices;
  #tabs;
  #profiles;
  #data;

  /**
   * @param {import("./data.js").Data} data
   * @param {Events[]} profiles
   * @param {import("./threads.js").Group[]} groups
   * @param {(events: Events) => void} onKind
   * @param {(change: Partial<Selection>) => void} select
   */
  constructor(data, profiles, groups, onKind, select) {
    this.#data = data;
    this.#profiles = profiles;
    this.#choices = groups.flatMap((group) => [
      group,
      ...group.members
        .slice(0, CHOICES)
        .map(({ name, threads }) => ({ name: `\u2003${name}`, threads })),
    ]);
    this.#tabs = profiles.map((events, index) => {
      const { id, name, unit } = events.profile;
      const title = id === "cpu" ? "CPU" : id[0].toUpperCase() + id.slice(1);
      const tab = button(
        "",
        () => onKind(events),
        title,
        element("small", "", amount(events.total, unit)),
      );
      tab.id = `kind-${id}`;
      tab.title = `${name}; key ${index + 1}`;
      return tab;
    });
    if (!data.diff) byId("kinds", HTMLElement).append(...this.#tabs);
    byId("range", HTMLElement).hidden = !data.timeline;

    this.#threads.addEventListener("change", () => {
      const { value } = this.#threads;
      select({ threads: value === "" ? null : this.#choices[Number(value)].threads });
    });
    this.#label.addEventListener("change", () => select({ label: Number(this.#label.value) }));
    for (const box of [this.#from, this.#to]) {
      box.addEventListener("change", () => select({ range: this.#typedRange() }));
    }
  }

  /**
   * @param {Events} events
   * @param {Selection} selection
   */
  show(events, { threads, label, range }) {
    this.#tabs.forEach((tab, index) => {
      tab.ariaPressed = String(this.#profiles[index] === events);
    });
    if (this.#listed !== events) this.#fillLists(events);
    const known = this.#choices.findIndex((choice) => sameThreads(choice.threads, threads));
    const [, several] = this.#threads.options;
    several.hidden = threads === null || known !== NONE;
    several.text = several.hidden ? "" : counted(threads?.length ?? 0, "thread");
    this.#threads.selectedIndex = threads === null ? 0 : known + 2;
    this.#label.value = String(label);
    this.#from.value = range ? seconds(range.from) : "";
    this.#to.value = range ? seconds(range.to) : "";
    this.#from.disabled = this.#to.disabled = !events.isTimed;
    byId("clear", HTMLButtonElement).disabled =
      !threads && !range && (label === NONE || !!this.#data.diff);
  }

  /** @param {Events} events */
  #fillLists(events) {
    this.#listed = events;
    const { diff, timeline } = this.#data;
    this.#to.placeholder = ((timeline?.nanos ?? 0) / 1e9).toFixed(1);
    const totals = this.#data.threads.map((_, thread) => events.totalOf(thread));
    const several = new Option("", "");
    several.disabled = true;
    this.#threads.replaceChildren(new Option("All threads", ""), several);
    this.#choices.forEach(({ name, threads }, index) => {
      const value = threads.reduce((sum, thread) => sum + totals[thread], 0);
      this.#threads.add(new Option(`${name}: ${percent(value, events.total)}`, String(index)));
    });

    const { labelsTitle } = events.profile;
    const labels = events.byLabel({ threads: null, range: null, label: NONE }, () => true);
    const options = diff
      ? ["after", "before"].map(
          (side) => new Option(`Widths: ${side}`, String(events.labelNames.indexOf(side))),
        )
      : [
          new Option(`All ${labelsTitle.toLowerCase()}`, String(NONE)),
          ...labels
            .slice(0, CHOICES)
            .map(
              (it) =>
                new Option(`${it.name}: ${percent(it.value, events.total)}`, String(it.label)),
            ),
        ];
    this.#label.replaceChildren(...options);
    this.#label.hidden = options.length === 1;
    this.#label.ariaLabel = diff ? "Side" : labelsTitle;
  }

  /** An empty box stands for that end of the recording, and ends in the wrong order are swapped. */
  #typedRange() {
    const ends = [this.#from.valueAsNumber * 1e9, this.#to.valueAsNumber * 1e9];
    if (ends.every(Number.isNaN)) return null;
    const from = Number.isNaN(ends[0]) ? 0 : ends[0];
    const to = Number.isNaN(ends[1]) ? (this.#data.timeline?.nanos ?? 0) + 1 : ends[1];
    return { from: Math.round(Math.min(from, to)), to: Math.round(Math.max(from, to)) };
  }
}

/** @param {number} nanos */
function seconds(nanos) {
  return String(Number((nanos / 1e9).toFixed(4)));
}
