// Spreads events over the columns of a track. Knows no element.

/** The colours of threads' states, from the bottom of a column up. Any other state is idle. */
const STATES = [
  { id: "running", label: "running" },
  { id: "blocked", label: "blocked on a monitor" },
  { id: "io", label: "in native code, such as I/O" },
  { id: "sleeping", label: "sleeping" },
  { id: "idle", label: "parked or waiting" },
];

/**
 * @typedef {object} Bins
 * @property {string[]} colours one for each layer
 * @property {Float64Array[]} layers by column: amount per nanosecond, or for a level, the amount
 * @property {number} peak the highest column, all layers together
 */

/**
 * @param {import("./events.js").Events} events
 * @param {import("./selection.js").Selection} selection its range is the one on show
 * @param {number} columns
 * @param {Uint8Array | null} matchedTips these make a layer of their own
 * @returns {Bins}
 */
export function binEvents(events, selection, columns, matchedTips) {
  const { range } = selection;
  const { profile, starts, lengths, values, sets, tips, isLevel } = events;
  const states = statesOf(events);
  const colours = [
    "match",
    ...(states.length > 0 ? states.map(({ id }) => id) : [`bar-${profile.id}`]),
  ];
  const layers = colours.map(() => new Float64Array(columns + 1));
  const layerOfSet = new Uint8Array(events.setCount).map(
    (_, set) => 1 + stateOf(events.labelOf(profile.ownKey, set), states),
  );
  if (range === null || !events.isTimed) return { colours, layers, peak: 0 };
  const perNano = columns / (range.to - range.from);
  // A sample of time stands for the time before it, though it is selected by its own moment.
  const reachesBack = profile.unit === "NANOS";
  events.forEach({ ...selection, range: null }, (event) => {
    const layer = layers[matchedTips?.[tips[event]] ? 0 : layerOfSet[sets[event]]];
    const length = lengths[event] || (reachesBack ? values[event] : 0);
    const right = (starts[event] + lengths[event] - range.from) * perNano;
    if (isLevel) layer[Math.min(Math.max(Math.floor(right), 0), columns)] += values[event];
    else spread(layer, right - length * perNano, right, values[event] * perNano);
  });
  let peak = 0;
  for (let column = 0; column < columns; column++) {
    let height = 0;
    for (const layer of layers) {
      if (isLevel && column > 0) layer[column] += layer[column - 1];
      height += layer[column];
    }
    peak = Math.max(peak, height);
  }
  return { colours, layers, peak };
}

/**
 * The colours of a kind's states; none for another shape. The largest states get their own.
 * @param {import("./events.js").Events} events
 */
export function statesOf(events) {
  if (events.profile.shape !== "STATE") return [];
  if (events.profile.id === "wall") return STATES;
  const names = events.largestLabels();
  const own = names.slice(0, STATES.length - 1).map((label, at) => ({ id: STATES[at].id, label }));
  return own.length > 0 ? [...own, { id: "idle", label: "other" }] : [];
}

/** @param {string} name a thread's state */
export function stateColour(name) {
  return STATES[stateOf(name, STATES)].id;
}

/**
 * @param {string} name
 * @param {{label: string}[]} states
 */
function stateOf(name, states) {
  const known = states.findIndex(({ label }) => label === name);
  return known < 0 ? Math.max(0, states.length - 1) : known;
}

/**
 * @param {Float64Array} layer
 * @param {number} left in columns
 * @param {number} right
 * @param {number} value
 */
function spread(layer, left, right, value) {
  const end = Math.min(right, layer.length - 1);
  if (left === right && left >= 0 && left <= end) layer[Math.floor(left)] += value;
  for (let column = Math.max(0, Math.floor(left)); column < end && left < right; column++) {
    layer[column] +=
      (value * (Math.min(column + 1, right) - Math.max(column, left))) / (right - left);
  }
}
