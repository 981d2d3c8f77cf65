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
 * @param {string} className
 * @param {(event: MouseEvent) => void} onClick
 * @param {...(Node | string)} children
 */
export function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", onClick);
  return made;
}

/**
 * Replaces an element's children, and gives the focus to the successor of the one that had it.
 * @param {HTMLElement} parent
 * @param {Node[]} children
 */
export function refill(parent, children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement?.id : "";
  parent.replaceChildren(...children);
  if (focused) document.getElementById(focused)?.focus();
}

/** @param {string} colourId */
export function swatch(colourId) {
  return element("span", `swatch kind-${colourId}`);
}

/** @type {Map<string, string>} */
const knownColours = new Map();
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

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

/** @param {() => void} repaint called when the system or the page's button changes the theme */
export function followTheme(repaint) {
  const changed = () => {
    knownColours.clear();
    repaint();
  };
  prefersDark.addEventListener("change", changed);
  byId("theme", HTMLElement).addEventListener("click", () => {
    const { dataset } = document.documentElement;
    const isDark = dataset.theme ? dataset.theme === "dark" : prefersDark.matches;
    dataset.theme = isDark ? "light" : "dark";
    changed();
  });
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
export function followWidth(watched, onChange) {
  let width = watched.clientWidth;
  new ResizeObserver(() => {
    if (watched.clientWidth !== width) requestAnimationFrame(onChange);
    width = watched.clientWidth;
  }).observe(watched);
}
