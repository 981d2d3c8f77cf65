// The headline, and a tab for each kind. Both follow the selection.

import { address, changeTest } from "./address.js";
import { button, byId, element, keyed } from "./dom.js";
import { amount, counted, duration, percent } from "./numbers.js";
import { stopsText } from "./pauses.js";
import { fillTabs } from "./shell.js";
import { ROOT } from "./stacks.js";

/** @type {Map<string, string>} */
const TITLES = new Map([
  ["cpu", "CPU"],
  ["sql", "SQL"],
  ["io", "I/O"],
  ["gc-calls", "System.gc()"],
  ["starts", "New threads"],
  ["reaching", "Safepoint delay"],
  ["discards", "Discarded code"],
  ["found", "Kept"],
  ["blocking", "Holders"],
]);

/** These are columns of other kinds' tables, and get a tab only while they are on show. */
const AUXILIARY = ["busy", "traffic", "parts", "open"];

/**
 * The kinds that have tabs, in order.
 * @param {import("./events.js").Events[]} all
 * @param {import("./events.js").Events} [shown]
 */
export function withTabs(all, shown) {
  return all.filter((it) => it === shown || !AUXILIARY.includes(it.profile.id));
}

/** @param {{id: string}} profile */
export function titleOf({ id }) {
  return TITLES.get(id) ?? id[0].toUpperCase() + id.slice(1);
}

export class Totals {
  #hasChanged = changeTest();
  #scene;

  /** @param {import("./scene.js").Scene} scene */
  constructor(scene) {
    const { data, profiles } = scene.recording;
    this.#scene = scene;
    byId("kinds", HTMLElement).hidden =
      !!data.diff || (profiles.length === 1 && profiles[0].values.length === 0);
  }

  render() {
    const { recording, events: shown, selection, view, isFiltered } = this.#scene;
    if (!this.#hasChanged(shown, selection)) return;
    const headline = byId("headline", HTMLElement);
    headline.textContent = headline.title = this.#headline();
    const tabs = withTabs(recording.profiles, shown).map((events) => {
      const { id, name, unit } = events.profile;
      const total =
        events === shown ? view.total : isFiltered ? events.totalOf(selection) : events.total;
      const ignored = events.ignored(selection);
      const figure = element(
        "small",
        "",
        amount(Math.max(0, total), unit),
        ignored.length > 0 ? "*" : "",
      );
      const tab = keyed(
        `kind-${id}`,
        button(
          total > 0 ? "" : "empty",
          () => address.go({ kind: id, zoom: null }),
          titleOf(events.profile),
          figure,
        ),
      );
      tab.ariaPressed = String(events === shown);
      const key = 1 + withTabs(recording.profiles).slice(0, 9).indexOf(events);
      tab.title = `${name}, ${this.#scene.scopeOf(events)}${key > 0 ? ` (${key})` : ""}`;
      return tab;
    });
    fillTabs(byId("kinds", HTMLElement), tabs);
  }

  #headline() {
    const { recording, events, selection, view, isFiltered } = this.#scene;
    const { profile } = events;
    if (!recording.hasStacks && events.values.length === 0 && recording.hasStops)
      return stopsText(recording, selection.range);
    if (!isFiltered) return profile.headline || `${amount(events.total)}${profile.ofAmount}`;
    if (view.comparison)
      return `Selected: ${view.comparison.describe(view.comparison.sidesOf(ROOT))}`;
    const { range, threads } = selection;
    const parts = [
      `Selected: ${amount(view.total)}${profile.ofAmount.replace(/,$/, "")}`,
      events.isLevel ? "at the end" : `${percent(view.total, events.total)} of all`,
      range && events.isTimed && !events.isLevel ? `in ${duration(range.to - range.from)}` : "",
      threads ? counted(threads.length, "thread") : "",
    ];
    return parts.filter(Boolean).join(", ");
  }
}
