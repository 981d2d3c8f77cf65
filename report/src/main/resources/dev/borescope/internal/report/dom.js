// Builds elements and formats numbers. Text reaches the page only as text nodes.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} kindId */
export function swatch(kindId) {
  return element("span", `swatch kind-${kindId}`);
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  const value = whole === 0 ? 0 : (100 * part) / whole;
  return value > 0 && value < 0.05 ? "<0.1%" : `${value.toFixed(1)}%`;
}

let unitOfAmounts = "NANOS";

/** @param {string} unit a name from Kind.Unit */
export function setUnit(unit) {
  unitOfAmounts = unit;
}

/** @param {number} value */
export function amount(value) {
  if (unitOfAmounts === "NANOS") return duration(value);
  return unitOfAmounts === "BYTES" ? size(value) : value.toLocaleString("en");
}

/** @param {number} bytes */
function size(bytes) {
  const units = ["B", "kB", "MB", "GB", "TB", "PB"];
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(Math.floor(Math.log10(Math.max(1, rounded)) / 3), units.length - 1);
  return `${Number((rounded / 1000 ** power).toPrecision(3))} ${units[power]}`;
}

/** @param {number} nanos */
function duration(nanos) {
  if (nanos >= 100e9) return `${Math.round(nanos / 1e9).toLocaleString("en")} s`;
  const [unit, name] = nanos >= 999.5e6 ? [1e9, "s"] : [1e6, "ms"];
  return `${Number((nanos / unit).toPrecision(3))} ${name}`;
}
