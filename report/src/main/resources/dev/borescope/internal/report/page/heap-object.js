// The column that shows one object: its path from a root, and its fields and elements.

import { address } from "./address.js";
import { copyButton } from "./clipboard.js";
import { button, element, keyed } from "./dom.js";
import { fieldName, unqualified } from "./heap-data.js";
import { percent, size } from "./numbers.js";
import { matcherFor } from "./search.js";
import { NONE } from "./stacks.js";

/** @typedef {import("./heap-data.js").HeapObject} HeapObject */

/**
 * @param {import("./heap-data.js").Heap} heap
 * @param {string} id
 */
export function describeObject({ data, objects, byId }, id) {
  const object = byId.get(id);
  const values = element(
    "p",
    "none",
    data.hasValues
      ? "This page has values, which may be secrets."
      : "Values are left out. Write the page with --values to see them.",
  );
  if (id === "")
    return [
      element(
        "p",
        "none",
        "Choose a box or a row to see an object's fields and its path from a root.",
      ),
      values,
    ];
  const command = `borescope heap object ${asArgument(data.file)} ${id}`;
  const more = element(
    "p",
    "none",
    keyed("command", copyButton(command)),
    "All of it: ",
    element("code", "", command),
  );
  if (object === undefined)
    return [
      element("h2", "", id),
      element("p", "", "This object is not among those in the page."),
      more,
    ];

  const path = [object];
  while (path[0].holder !== NONE) path.unshift(objects[path[0].holder]);
  const steps = path.flatMap((step) => [
    ...(step.skipped > 0
      ? [element("li", "none", `${step.skipped.toLocaleString("en")} more steps`)]
      : []),
    row(
      step.holder === NONE ? `root (${step.reference})` : step.reference,
      step === object ? unqualified(step.title) : link(step),
    ),
  ]);
  const matches = matcherFor(address.get("q"));
  const members = object.members.map(({ name, target, text }) => {
    const made = row(name, target === NONE ? text : link(objects[target]));
    made.classList.toggle(
      "picked",
      !!matches && [fieldName(object.title, name), text].some(matches),
    );
    return made;
  });
  const length = object.size < 0 ? "" : `, size ${object.size.toLocaleString("en")}`;
  const instances = () =>
    address.go({
      view: "objects",
      class: object.title.replace(/ ".*/, ""),
      "filter.objects": null,
    });
  return [
    element(
      "h2",
      "",
      keyed("copy", copyButton(object.title)),
      object.title,
      " ",
      element("small", "", id),
    ),
    element(
      "p",
      "figures",
      `Retains ${size(object.retained)} (${percent(object.retained, data.usedBytes)}), ${size(object.shallow)} shallow${length}`,
    ),
    ...(object.value ? [element("p", "", element("code", "", object.value))] : []),
    ...(object.title.startsWith("class ")
      ? []
      : [element("p", "actions", keyed("like", button("", instances, "Others of its class")))]),
    element("h3", "", "Path from a root"),
    element("ul", "members path", ...steps),
    ...(members.length > 0
      ? [
          element("h3", "", object.size > 0 ? "First elements, and fields" : "Fields"),
          element("ul", "members fields", ...members),
        ]
      : []),
    values,
    more,
  ];
}

/**
 * By the same rule as Terminal.java's, so that the command can be pasted into a shell.
 * @param {string} file
 */
function asArgument(file) {
  const word = file.startsWith("-") ? `./${file}` : file;
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * @param {string} name
 * @param {Node | string} content
 */
function row(name, content) {
  return element("li", "", element("small", "", name), " ", content);
}

/** @param {HeapObject} object */
function link({ id, title, value, retained }) {
  const made = button(
    "link",
    () => address.go({ object: id }),
    value || unqualified(title),
    " ",
    element("small", "", size(retained)),
  );
  made.title = `${title} ${id}`;
  return keyed(id, made);
}
