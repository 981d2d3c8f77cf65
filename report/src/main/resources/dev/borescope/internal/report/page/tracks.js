// Paints the parts of the timeline's tracks, for the range of time on show.

import { colour, freshContext } from "./dom.js";

export const COLUMN_PIXELS = 2;
const TICK_PIXELS = 90;
const LEAST_NAMED_CALL = 40;

export class Track {
  #context;
  #width;
  #shown;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} width
   * @param {number} height
   * @param {import("./selection.js").Range} shown
   */
  constructor(canvas, width, height, shown) {
    this.#context = freshContext(canvas, width, height);
    this.#context.font = "11px system-ui, sans-serif";
    this.#width = width;
    this.#shown = shown;
  }

  /** @param {number} height */
  axis(height) {
    const context = this.#context;
    const { from, to } = this.#shown;
    const least = ((to - from) * TICK_PIXELS) / this.#width;
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    const decimals = Math.max(0, Math.min(9, 9 - Math.floor(Math.log10(step))));
    context.fillStyle = colour("muted");
    for (let tick = Math.ceil(from / step); tick * step < to; tick++) {
      const x = Math.round(this.#xOf(tick * step));
      context.fillRect(x, 3, 1, height - 3);
      const text = `${((tick * step) / 1e9).toFixed(decimals)} s`;
      if (x + 4 + context.measureText(text).width < this.#width)
        context.fillText(text, x + 4, height / 2);
    }
  }

  /**
   * Stacks the layers. Whatever is there at all gets a pixel.
   * @param {import("./bins.js").Bins} bins
   * @param {number} full the amount that fills the height
   * @param {number} top
   * @param {number} height
   */
  columns({ colours, layers }, full, top, height) {
    const columns = layers[0].length - 1;
    const width = this.#width / columns;
    const floors = new Float64Array(columns);
    layers.forEach((layer, index) => {
      this.#context.fillStyle = colour(colours[index]);
      for (let column = 0; column < columns; column++) {
        if (layer[column] <= 0) continue;
        const wanted = Math.max((layer[column] / full) * height, floors[column] === 0 ? 1 : 0);
        const part = Math.min(wanted, height - floors[column]);
        floors[column] += part;
        const left = Math.round(column * width);
        const right = Math.round((column + 1) * width);
        this.#context.fillRect(left, top + height - floors[column], right - left, part);
      }
    });
  }

  /**
   * A bar is as high as its pauses are long, and paler where several are spread over a period.
   * @param {import("./pauses.js").Stop[]} stops
   * @param {number} height
   */
  stops(stops, height) {
    const context = this.#context;
    const longest = stops.reduce(
      (most, { paused, count }) => Math.max(most, paused / (count || 1)),
      1,
    );
    for (const { from, to, paused, count, isCollection } of stops) {
      const [left, width] = [this.#xOf(from), this.#xOf(to) - this.#xOf(from)];
      const tall = Math.max(2, ((height - 2) * paused) / (count || 1) / longest);
      context.fillStyle = colour(isCollection ? "pause" : "safepoint");
      context.globalAlpha = width > 2 ? Math.max(0.2, Math.min(1, paused / (to - from))) : 1;
      context.fillRect(left, height - 1 - tall, Math.max(width, 1.5), tall);
    }
  }

  /**
   * @param {import("./jvm-tracks.js").Line} line
   * @param {number} full the amount that fills the height
   * @param {number} height
   */
  level({ readings, isFilled, colour: id }, full, height) {
    const context = this.#context;
    const yOf = (/** @type {number} */ value) => height - 1 - ((height - 3) * value) / (full || 1);
    context.fillStyle = context.strokeStyle = colour(id);
    context.beginPath();
    for (const { from, to, value, last } of readings) {
      const [left, right] = [this.#xOf(from), this.#xOf(to)];
      context.moveTo(left, yOf(value));
      context.lineTo(right, yOf(last));
      if (!isFilled) continue;
      context.lineTo(right, height - 1);
      context.lineTo(left, height - 1);
    }
    if (isFilled) context.fill();
    else context.stroke();
  }

  /**
   * @param {number} start
   * @param {number} length
   * @param {string} name drawn if there is room
   * @param {number} top
   * @param {number} height
   */
  call(start, length, name, top, height) {
    const context = this.#context;
    const left = Math.max(this.#xOf(start), 0);
    const width = Math.min(this.#xOf(start + length), this.#width) - left;
    if (width < 0) return;
    context.fillStyle = colour("call");
    context.fillRect(left, top, width > 3 ? width - 1 : Math.max(width, 0.5), height - 1);
    if (name === "" || width < LEAST_NAMED_CALL) return;
    context.save();
    context.beginPath();
    context.rect(left, top, width - 4, height);
    context.clip();
    context.fillStyle = colour("text");
    context.fillText(name, left + 3, top + height / 2);
    context.restore();
  }

  /** @param {number} time */
  #xOf(time) {
    const { from, to } = this.#shown;
    return ((time - from) / (to - from)) * this.#width;
  }
}
