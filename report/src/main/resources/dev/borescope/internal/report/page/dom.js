// Builds elements, and reads the theme's colours. Text reaches the page only as text nodes.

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
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * Lets a long name wrap between its parts, which a browser does not do by itself.
 * @param {Node | string} content
 * @returns {(Node | string)[]}
 */
export function wrappable(content) {
  if (typeof content !== "string") return [content];
  return content
    .split(/(?<=[a-z]\.)(?=\w)|(?<=\w)(?=[$(])/)
    .flatMap((part, at) => (at === 0 ? [part] : [element("wbr", ""), part]));
}

/**
 * @param {string} className
 * @param {(event: MouseEvent) => void} onClick
 * @param {...(Node | string)} children
 */
export function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

/**
 * Gives a control a name that its successor has too, so that the focus can pass to that.
 * @template {HTMLElement} T
 * @param {string} key
 * @param {T} control
 */
export function keyed(key, control) {
  control.dataset.key = key;
  return control;
}

/**
 * Replaces an element's children. The focus stays among them, and nothing scrolls.
 * @param {HTMLElement} parent
 * @param {(Node | string)[]} children
 */
export function refill(parent, children) {
  const focused = document.activeElement;
  const controls = () =>
    [...parent.querySelectorAll("[data-key]")].filter((it) => it instanceof HTMLElement);
  const place = focused instanceof HTMLElement ? controls().indexOf(focused) : -1;
  const key = controls()[place]?.dataset.key;
  parent.replaceChildren(...children);
  if (place < 0) return;
  const now = controls();
  // Rows may have one name, so the one in the same place goes first.
  const same = [now[place], ...now].find((it) => it?.dataset.key === key);
  (same ?? now[Math.min(place, now.length - 1)])?.focus({ preventScroll: true });
}

/** @param {string} colourId */
export function swatch(colourId) {
  return element("span", `swatch kind-${colourId}`);
}

/** @type {Map<string, string>} */
const knownColours = new Map();

/**
 * For a canvas, so that the style sheet has the only copy.
 * @param {string} colourId
 */
export function colour(colourId) {
  let known = knownColours.get(colourId);
  if (known === undefined) {
    const probe = document.body.appendChild(swatch(colourId));
    known = getComputedStyle(probe).backgroundColor;
    probe.remove();
    knownColours.set(colourId, known);
  }
  return known;
}

/** After the theme has changed. */
export function forgetColours() {
  knownColours.clear();
}

/**
 * Clears a canvas and gives it the screen's resolution.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function freshContext(canvas, width, height) {
  canvas.style.height = `${height}px`;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext("2d");
  if (context === null) throw new Error("the browser cannot draw");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "12px system-ui, sans-serif";
  context.textBaseline = "middle";
  return context;
}

/**
 * @param {HTMLElement} watched
 * @param {() => void} onChange
 */
export function followSize(watched, onChange) {
  new ResizeObserver(() => {
    if (watched.clientWidth > 0) requestAnimationFrame(onChange);
  }).observe(watched);
}
