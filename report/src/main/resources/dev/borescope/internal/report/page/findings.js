// What the page opens on: the findings, and how far the profile on show can be trusted.

import { button, byId, element } from "./dom.js";

const OPEN_FINDINGS = 3;

/**
 * @param {import("./data.js").Finding[] | undefined} findings none for a comparison
 * @param {(finding: import("./data.js").Finding) => void} onShow
 */
export function showFindings(findings, onShow) {
  byId("findings-card", HTMLElement).hidden = findings === undefined;
  const items = (findings ?? []).map((finding, index) => {
    const evidence = element("p", "", finding.evidence.join(" "), " ");
    if (finding.method !== "" || finding.type === "slow-call") {
      evidence.append(button("link", () => onShow(finding), "Show"));
    }
    const details = element("details", "", element("summary", "", finding.text), evidence);
    details.open = index < OPEN_FINDINGS;
    return element("li", "", details);
  });
  const nothing = element("li", "", "Nothing stands out, or there are too few samples to say.");
  byId("findings", HTMLElement).append(...(items.length > 0 ? items : [nothing]));
}

/** @param {import("./data.js").Profile} profile */
export function showCaption({ headline, warnings, facts }) {
  byId("headline", HTMLElement).textContent = headline;
  byId("warnings", HTMLElement).replaceChildren(...warnings.map((text) => element("li", "", text)));
  byId("accuracy", HTMLElement).replaceChildren(
    ...facts.flatMap(([label, text]) => [element("dt", "", label), element("dd", "", text)]),
  );
}
