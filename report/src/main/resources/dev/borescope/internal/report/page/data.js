// The shape of what ProfilePage.java wrote, and the unpacking of its columns of numbers.
// Times are nanoseconds since the timeline's start.

/**
 * @typedef {{length: number, least: number, factor: number, bytes: string}} Column
 * @typedef {Record<string, Float64Array>} Columns
 *
 * @typedef {object} Code
 * @property {[id: string, label: string][]} kinds of frame
 * @property {[name: string, file: string, origin: number][]} methods
 * @property {Record<string, Column>} stacks
 *
 * @typedef {object} Profile
 * @property {string} id
 * @property {string} origin the id of the first kind that its recorder makes
 * @property {"NANOS" | "BYTES" | "COUNT"} unit
 * @property {"INSTANT" | "INTERVAL" | "STATE" | "LEVEL"} shape
 * @property {boolean} hasStacks
 * @property {string} name
 * @property {string} width what a frame's width stands for
 * @property {string} linesTitle
 * @property {string} labelsTitle
 * @property {string} ofAmount what follows an amount in a headline
 * @property {string} ownKey that of its own label
 * @property {string} byKey empty unless the user asked to sum by a label
 * @property {string} counted the noun for an event's count, or empty
 * @property {string} headline
 * @property {string[]} warnings
 * @property {[label: string, text: string][]} facts
 * @property {{labels: Record<string, {names: string[], ofSets: number[]}>, events: Record<string, Column>}} content
 *
 * @typedef {object} Times
 * @property {number} startMillis since 1970
 * @property {{fromMillis: number, offsetMillis: number, name: string}[]} zones the latest last
 * @property {number} nanos
 * @property {Record<string, Column>} pauses
 * @property {string[]} pauseNames
 * @property {Record<string, Column>} safepoints
 * @property {string[]} safepointNames
 * @property {Record<string, Record<string, Column>>} gauges by their ids in Gauge.java
 * @property {Record<string, Column>} calls by thread, then by start
 * @property {string[]} callNames
 * @property {number} undrawnCalls
 *
 * @typedef {object} Finding
 * @property {string} type
 * @property {string} text
 * @property {string[]} evidence
 * @property {string} kind the id of the profile that shows it; this and the next three may be empty
 * @property {string} method
 * @property {string} line
 * @property {string} label
 *
 * @typedef {object} SlowRequest
 * @property {string} endpoint
 * @property {"" | "open" | "error"} outcome
 * @property {string} reason
 * @property {string} trace
 * @property {number} thread
 * @property {number} start
 * @property {number} nanos
 * @property {number} median its endpoint's, or zero
 * @property {Record<string, number>} parts
 *
 * @typedef {{name: string, method: string, remark: string, cells: string[], figures: number[]}} TimedMethod
 * @typedef {{title: string, headings: string[], rows: TimedMethod[]}} Timing
 *
 * @typedef {object} SlowCall
 * @property {string} text
 * @property {string} briefText
 * @property {string} length
 * @property {string} reason
 * @property {string} context
 * @property {number} thread
 * @property {number} start
 * @property {number} nanos
 * @property {{title: string, kind: string, rows: [amount: string, text: string][]}[]} sections
 *
 * @typedef {object} Noise of the two sides of a comparison
 * @property {number} beforeWeight the amount that one sample stands for
 * @property {number} afterWeight
 * @property {number} deviations
 *
 * @typedef {object} Data
 * @property {string} title
 * @property {string[]} sources
 * @property {Code} code
 * @property {Profile[]} profiles
 * @property {number} first the profile to open on
 * @property {string[]} threads
 * @property {{name: string, threads: number[]}[]} pools
 * @property {Times} [timeline]
 * @property {boolean} [opensOnFinding]
 * @property {Finding[]} findings
 * @property {string} noFinding
 * @property {SlowRequest[]} [slowRequests]
 * @property {Timing} [timing]
 * @property {Record<string, Record<number, string>>} [source] by package and file, and by line
 * @property {SlowCall[]} [slowCalls]
 * @property {Noise} [diff]
 */

/**
 * @param {Record<string, Column>} columns
 * @returns {Promise<Columns>}
 */
export async function unpackAll(columns) {
  const entries = Object.entries(columns).map(async ([name, it]) => [name, await unpack(it)]);
  return Object.fromEntries(await Promise.all(entries));
}

/** @param {Column} column */
async function unpack({ length, least, factor, bytes }) {
  const text = atob(bytes);
  const packed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const numbers = new Float64Array(length).fill(least);
  for (let from = 0, scale = factor; from < planes.length; from += length, scale *= 256) {
    addPlane(numbers, planes.subarray(from, from + length), scale);
  }
  return numbers;
}

/**
 * @param {Float64Array} numbers
 * @param {Uint8Array} plane
 * @param {number} scale
 */
function addPlane(numbers, plane, scale) {
  for (let at = 0; at < plane.length; at++) numbers[at] += plane[at] * scale;
}
