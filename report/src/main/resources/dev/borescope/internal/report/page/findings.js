// The side column of a recording: its findings, and how far the profile on show can be trusted.

import { changeTest } from "./address.js";
import { Diagnosis, withLinks } from "./diagnosis.js";
import { byId, element } from "./dom.js";
import { fillList, fillTerms } from "./shell.js";

/** As in Cart.add(Cart.java:7). */
const LINE = /([\p{L}\d_$]+\.[\p{L}\d_$<>-]+\([^()]*?\d+\))/u;

export class Findings {
  #hasKind = changeTest();
  #scene;

  /**
   * @param {import("./scene.js").Scene} scene
   * @param {import("./leads.js").Leads} leads
   */
  constructor(scene, leads) {
    const { data } = scene.recording;
    this.#scene = scene;
    /** @param {string} text */
    const leadOf = (text) => {
      const place = leads.placeNamed(text);
      return place && (() => leads.toPlace(place));
    };
    this.list = new Diagnosis(
      data.findings,
      data.noFinding,
      (index) => leads.toFinding(index),
      (evidence) =>
        evidence.map((sentence) => element("p", "", ...withLinks(sentence, LINE, leadOf))),
    );
    byId("findings-title", HTMLElement).textContent = data.diff ? "Largest changes" : "Findings";
    byId("facts-title", HTMLElement).textContent = "Accuracy";
    for (const id of ["findings-scope", "facts-scope"]) {
      byId(id, HTMLElement).textContent = data.diff
        ? "of both whole recordings"
        : "of the whole recording";
    }
    fillList("sources", data.sources);
  }

  render() {
    const { profile, values } = this.#scene.events;
    this.list.render();
    if (!this.#hasKind(profile)) return;
    const facts = values.length > 0 ? profile.facts : [];
    fillList("warnings", profile.warnings);
    fillTerms(byId("facts", HTMLElement), facts);
    byId("facts-heading", HTMLElement).hidden = facts.length === 0;
  }
}
