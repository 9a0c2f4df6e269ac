// The stretch of time that is in sight.

import { DAY, YEAR } from "../format.js";

const SHORTEST_S = 10;
const LONGEST_S = 400 * YEAR;
const LIMIT_S = 8000 * YEAR; // what a date can be
const GLIDE_MS = 320;
const STRAY_SHARE = 0.05;
const STRAY_S = 30 * DAY;

export class TimeWindow {
  start_s = 0;
  span_s = 3600;
  width = 1; // in pixels
  #glide = 0;

  constructor(changed) {
    this.changed = changed;
  }

  get end_s() {
    return this.start_s + this.span_s;
  }

  x(time_s) {
    return ((time_s - this.start_s) / this.span_s) * this.width;
  }

  time(x) {
    return this.start_s + (x / this.width) * this.span_s;
  }

  pan(pixels) {
    this.set(this.time(-pixels), this.span_s);
  }

  /** The time under `x` stays where it is. */
  zoom(factor, x = this.width / 2) {
    const span_s = clamp(this.span_s / factor, SHORTEST_S, LONGEST_S);
    this.set(this.time(x) - (x / this.width) * span_s, span_s);
  }

  /** Shows this stretch, with room for the last picture to the right of it. */
  frame(start_s, end_s, tile_px, glide = true) {
    const room = Math.max(this.width - tile_px - 48, this.width / 2);
    const middle_s = (start_s + end_s) / 2;
    const span_s = clamp(((end_s - start_s) * this.width) / room, 6 * SHORTEST_S, LONGEST_S);
    const from_s = middle_s - (span_s * (this.width - tile_px)) / 2 / this.width;
    if (glide && !matchMedia("(prefers-reduced-motion)").matches) this.#glideTo(from_s, span_s);
    else this.set(from_s, span_s);
  }

  set(start_s, span_s) {
    cancelAnimationFrame(this.#glide);
    Object.assign(this, { start_s: clamp(start_s, -LIMIT_S, LIMIT_S), span_s });
    this.changed();
  }

  /** The scale changes evenly, and the start in step with the span, so that one point stands still. */
  #glideTo(start_s, span_s) {
    const [from_s, was_s, began] = [this.start_s, this.span_s, performance.now()];
    const step = () => {
      const done = 1 - (1 - Math.min(1, (performance.now() - began) / GLIDE_MS)) ** 3;
      const now_s = was_s * (span_s / was_s) ** done;
      const share = Math.abs(span_s / was_s - 1) < 0.01 ? done : (now_s - was_s) / (span_s - was_s);
      this.set(from_s + (start_s - from_s) * share, now_s);
      if (done < 1) this.#glide = requestAnimationFrame(step);
    };
    step();
  }
}

export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/** The index of the first of the rising `times` that is not before `time_s`. */
export function firstFrom(times, time_s) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] < time_s) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The first and last of the rising `times`, but for a few that lie further from the rest than those are long. */
export function bulk(times) {
  const few = Math.floor(times.length * STRAY_SHARE);
  const [low_s, high_s] = [times[few], times.at(-1 - few)];
  const reach_s = Math.max(STRAY_S, high_s - low_s);
  return [times[firstFrom(times, low_s - reach_s)], times.findLast((time_s) => time_s <= high_s + reach_s)];
}
