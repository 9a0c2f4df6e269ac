// The ruler, the bands and the lanes, drawn for the window. One file is the keyboard's cursor.

import { fill, h } from "../dom.js";
import { DAY, date, longDate, zone } from "../format.js";
import { choose } from "../pairing.js";
import { describe } from "../parts.js";
import { drawBands, drawRuler, spanOf } from "./axis.js";
import { attachGestures } from "./gestures.js";
import { GAP_PX, Lane } from "./lane.js";
import { TimeWindow, clamp, firstFrom } from "./window.js";

const LANE_TRIM_PX = 26; // a lane's marks and padding
const MOST_ROWS = 4;

export class Stage {
  window = new TimeWindow(() => this.#schedule());
  key = "order_s"; // or "recorded_s", before correction
  cursor = null;
  caption = h("strong.clipped");
  #lanes = new Map(); // by camera id
  #ruler = h("div.ruler");
  #bands = h("div.bands");
  #shades = h("div.shades");
  #list = h("div.lanes");
  #head = h("div.head", this.#ruler, this.#bands);
  #spoken = h("p.unseen", { "aria-live": "polite" });
  #frame = 0;
  #tile_px = 0;
  #rows = 1;
  element = h(
    "div.stage",
    {
      tabindex: 0,
      role: "application",
      "aria-label": "Timeline. Arrow keys move between photos, and Enter opens one.",
    },
    this.#head,
    h("div.body", this.#shades, this.#list),
    this.#spoken,
  );

  /** `ready` is called once the stage has a size. */
  constructor(ready) {
    attachGestures(this.element, this.window, () => this.#ruler.getBoundingClientRect().left);
    new ResizeObserver(() => {
      if (!this.element.isConnected) return;
      const first = !this.#tile_px;
      this.#measure();
      if (first) ready();
      this.#draw();
    }).observe(this.element);
    this.element.addEventListener("scroll", () => this.#schedule());
  }

  get lanes() {
    return [...this.#lanes.values()];
  }

  set(event, key = this.key) {
    Object.assign(this, { event, key, cursor: event.byId.get(this.cursor?.id) ?? null });
    this.placed = event.files.filter((file) => file.order_s !== null);
    this.order = this.placed.map((file) => file.order_s);
    const actions = {
      choose: (file) => choose((this.cursor = file)),
      frame: (start_s, end_s) => this.frame(start_s, end_s),
      jump: (time_s) => this.window.set(time_s - this.window.span_s / 2, this.window.span_s),
    };
    this.#lanes = new Map(event.cameras.map(({ id }) => [id, this.#lanes.get(id) ?? new Lane(this.window, actions)]));
    fill(
      this.#list,
      this.lanes.map((lane) => lane.element),
    );
    for (const camera of event.cameras) this.#lanes.get(camera.id).set(camera, key);
    if (!this.#tile_px) return;
    this.#measure();
    this.#draw();
  }

  frame(start_s, end_s, glide = true) {
    this.window.frame(start_s, end_s, this.#tile_px, glide);
  }

  /** Moves the cursor, and the window as far as is needed to show it. */
  point(file) {
    if (!file) return;
    const { window } = this;
    const [x, margin] = [window.x(file[this.key]), Math.min(1.5 * this.#tile_px, window.width / 3)];
    this.cursor = file;
    this.#spoken.textContent = describe(file);
    this.#lanes.get(file.gallery).element.scrollIntoView({ block: "nearest" });
    window.pan(clamp(x, margin, window.width - margin) - x);
  }

  /** Few cameras get several rows of pictures each. */
  #measure() {
    this.window.width = Math.max(this.#ruler.clientWidth, 1);
    const narrow = this.#ruler.offsetLeft < 10; // the names are above the lanes
    const room =
      (this.element.clientHeight - this.#head.offsetHeight) / this.#lanes.size - LANE_TRIM_PX - (narrow ? 26 : 0);
    this.#rows = clamp(Math.floor(room / (narrow ? 60 : 76)), 1, MOST_ROWS);
    this.#tile_px = clamp(Math.floor(room / this.#rows) - GAP_PX, narrow ? 56 : 68, narrow ? 72 : 112);
    this.element.style.setProperty("--tile", `${this.#tile_px}px`);
    this.element.style.setProperty("--pictures", `${this.#rows * (this.#tile_px + GAP_PX)}px`);
  }

  #schedule() {
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    const { window, element } = this;
    const corrected = this.key === "order_s";
    const near = this.placed[Math.min(firstFrom(this.order, window.time(window.width / 3)), this.placed.length - 1)];
    const shift_s = corrected && near ? Math.round(near.time_s - near.order_s) : 0;
    const [top, bottom] = [element.scrollTop - 200, element.scrollTop + element.clientHeight];
    const inSight = this.lanes.filter(
      ({ element: lane }) => lane.offsetTop + lane.offsetHeight > top && lane.offsetTop < bottom,
    );
    drawRuler(this.#ruler, window, shift_s);
    drawBands(this.#bands, this.#shades, window, corrected ? this.event.albums : [], (album) =>
      this.frame(...spanOf(album)),
    );
    if (!corrected) fill(this.#bands, h("small", "Each camera by its own clock"));
    for (const lane of inSight) lane.draw(this.#tile_px, this.#rows, this.cursor);
    const [start_s, end_s] = [window.start_s + shift_s, window.end_s + shift_s];
    const days = Math.floor(start_s / DAY) === Math.floor(end_s / DAY) ? longDate(start_s) : date.range(start_s, end_s);
    fill(this.caption, days, corrected && near && near.zone_s !== null && h("small", ` ${zone(near.zone_s)}`));
  }
}
