// One camera's files along the timeline. Only those in sight are in the document: files too close to be told apart
// share a column, which shows a few and counts the rest.

import { fill, h, svg } from "../dom.js";
import { DAY, counted, roughly } from "../format.js";
import { icon } from "../icons.js";
import { badge, describe, dot, kindMark, who } from "../parts.js";
import { picture } from "../pictures.js";
import { cameraLink } from "../router.js";
import { clamp, firstFrom } from "./window.js";

export const GAP_PX = 3;
const LEVELS = 3; // regroupings for each doubling of the scale
const FAR_S = 60 * DAY;
const SLIDE_MS = 600;

function briefly({ offset_s, error }) {
  return Math.abs(offset_s) < FAR_S ? error : `${roughly(offset_s)} ${offset_s > 0 ? "slow" : "fast"}`;
}

export class Lane {
  files = [];
  times = [];
  #tiles = new Map(); // by file id
  #groups = {};
  #marks = svg("path");
  #pictures = h("div.pictures");
  #counts = h("div.counts");
  #sliding = h("div.sliding", svg("svg.marks", { "aria-hidden": true }, this.#marks), this.#pictures, this.#counts);
  #edges = h("div.edges");
  #label = h("a.label");
  element = h("div.lane", this.#label, h("div.track", this.#sliding, this.#edges));

  /** `actions` has `choose(file)`, `frame(start_s, end_s)` and `jump(time_s)`. */
  constructor(window, actions) {
    Object.assign(this, { window, actions });
  }

  /** `key` names the time that places a file. If the lane moves, it slides there. */
  set(camera, key) {
    const middle = this.files[this.files.length >> 1];
    const was_s = this.times[this.files.length >> 1];
    this.files = camera.shots.filter((file) => file[key] !== null).sort((a, b) => a[key] - b[key]);
    this.times = this.files.map((file) => file[key]);
    this.#groups = {};
    this.element.style.setProperty("--colour", camera.colour);
    this.element.dataset.camera = camera.id;
    Object.assign(this.#label, { href: cameraLink(camera), title: `${camera.label} ${camera.verdict}` });
    fill(
      this.#label,
      h("strong.line", dot(camera), h("span.clipped", who(camera))),
      camera.contributor && h("small.clipped.model", camera.camera),
      camera.offset_s && h("small.clipped", briefly(camera)),
      badge(camera.clock_status),
    );
    const now = this.files.find((file) => file.id === middle?.id);
    const { width, span_s } = this.window;
    const moved = now ? clamp(((was_s - now[key]) / span_s) * width, -width, width) : 0;
    if (Math.abs(moved) > 1 && !matchMedia("(prefers-reduced-motion)").matches) {
      this.#sliding.animate({ translate: [`${moved}px`, "0"] }, { duration: SLIDE_MS, easing: "ease-in-out" });
    }
  }

  nearest(time_s) {
    const { files, times } = this;
    const index = Math.min(firstFrom(times, time_s), times.length - 1);
    return files[index > 0 && time_s - times[index - 1] < times[index] - time_s ? index - 1 : index];
  }

  draw(tile_px, rows, cursor) {
    const { window, times, files } = this;
    const [pitch, shown, counts] = [tile_px + GAP_PX, new Map(), []];
    const starts = this.#columns(pitch);
    const cursorAt = cursor?.gallery === files[0]?.gallery ? files.indexOf(cursor) : -1;
    for (let column = firstFrom(starts, firstFrom(times, window.time(-pitch))); column < starts.length; column += 1) {
      const [from, to] = [starts[column], starts[column + 1] ?? times.length];
      const x = Math.round(window.x(times[from]));
      if (x > window.width) break;
      const count = Math.min(rows, to - from);
      const chosen = Array.from({ length: count }, (_, row) => from + Math.floor((row * (to - from)) / count));
      if (cursorAt >= from && cursorAt < to) chosen[chosen.findLastIndex((index) => index <= cursorAt)] = cursorAt;
      chosen.forEach((index, row) => shown.set(files[index], `${x}px ${row * pitch}px`));
      if (to - from > count) counts.push(this.#count(from, to, count, `${x}px ${(count - 1) * pitch}px`));
    }
    this.#place(shown, cursor);
    fill(this.#counts, counts);
    this.#drawMarks();
    this.#drawEdges(pitch);
  }

  /** The index of each column's first file. They depend on the scale alone, so panning changes no picture. */
  #columns(pitch) {
    const level = Math.ceil(LEVELS * Math.log2((pitch * this.window.span_s) / this.window.width));
    if (this.#groups.level !== level) {
      const starts = [];
      for (
        let index = 0;
        index < this.times.length;
        index = firstFrom(this.times, this.times[index] + 2 ** (level / LEVELS))
      ) {
        starts.push(index);
      }
      this.#groups = { level, starts };
    }
    return this.#groups.starts;
  }

  #place(shown, cursor) {
    const kept = new Map();
    for (const [file, translate] of shown) {
      const key = `${file.id} ${file.version}`;
      const tile =
        this.#tiles.get(key) ??
        this.#pictures.appendChild(h("span.tile", { "data-file": file.id }, picture(file), kindMark(file)));
      if (tile.file !== file)
        Object.assign(tile, { file, title: describe(file), onclick: () => this.actions.choose(file) });
      tile.style.translate = translate;
      tile.classList.toggle("cursor", file === cursor);
      kept.set(key, tile);
    }
    for (const [key, tile] of this.#tiles) if (!kept.has(key)) tile.remove();
    this.#tiles = kept;
  }

  #count(from, to, count, translate) {
    const [start_s, end_s] = [this.times[from], this.times[to - 1]];
    const inseparable = end_s === start_s || this.window.span_s <= 61;
    const onclick = () => (inseparable ? this.actions.choose(this.files[from]) : this.actions.frame(start_s, end_s));
    return h(
      "span.spot",
      { style: { translate } },
      h("span.more", { onclick, title: "Zoom in" }, `+${to - from - count}`),
    );
  }

  /** A stroke for every pixel that has a file. */
  #drawMarks() {
    const { window, times } = this;
    let path = "";
    for (let index = firstFrom(times, window.start_s); times[index] <= window.end_s;) {
      const x = Math.floor(window.x(times[index]));
      path += `M${x + 0.5} 0v8`;
      index = Math.max(index + 1, firstFrom(times, window.time(x + 1)));
    }
    this.#marks.setAttribute("d", path);
  }

  /** Says where the other files are, if none is in sight or they are very far away. */
  #drawEdges(pitch) {
    const { window, times } = this;
    const [before, after] = [firstFrom(times, window.time(-pitch)), firstFrom(times, window.end_s)];
    const edge = (side, count, time_s, away) =>
      h(
        `span.edge.${side}`,
        { onclick: () => this.actions.jump(time_s) },
        icon(side),
        `${counted(count, "file")}, ${roughly(time_s - window.time(window.width / 2))} ${away}`,
      );
    const worth = (away_s) => before === after || away_s > Math.max(FAR_S, 3 * window.span_s);
    if (!times.length) return fill(this.#edges, h("small", "None of its files is placed yet."));
    fill(
      this.#edges,
      before > 0 && worth(window.start_s - times[before - 1]) && edge("left", before, times[before - 1], "earlier"),
      after < times.length &&
        worth(times[after] - window.end_s) &&
        edge("right", times.length - after, times[after], "later"),
    );
  }
}
