// The ruler, and the albums as bands below it.

import { fill, h } from "../dom.js";
import { DAY, HOUR, MINUTE, YEAR, minutes, month, seconds, weekday } from "../format.js";

const STEPS_S = [
  1,
  5,
  15,
  30,
  MINUTE,
  2 * MINUTE,
  5 * MINUTE,
  15 * MINUTE,
  30 * MINUTE,
  HOUR,
  3 * HOUR,
  6 * HOUR,
  12 * HOUR,
  DAY,
  2 * DAY,
  7 * DAY,
];
const STEPS_MONTHS = [1, 3, 6, 12, 24, 60, 120, 300, 600, 1200, 2400];
const TICK_PX = 84;
const NAMED_PX = 80; // the room that a name needs

/** `shift_s` is how far local time is ahead of the window's, which differs only on a trip across zones. */
export function drawRuler(ruler, window, shift_s) {
  const marks = ticks(window.start_s + shift_s, window.end_s + shift_s, (window.span_s * TICK_PX) / window.width);
  const mark = ([time_s, text, major]) =>
    h(major ? "span.tick.major" : "span.tick", { style: { left: `${window.x(time_s - shift_s)}px` } }, text);
  fill(ruler, marks.map(mark));
}

function ticks(start_s, end_s, least_s) {
  const found = [];
  const step_s = STEPS_S.find((each_s) => each_s >= least_s);
  if (step_s) {
    for (let time_s = Math.ceil(start_s / step_s) * step_s; time_s < end_s; time_s += step_s) {
      const midnight = time_s % DAY === 0;
      found.push([time_s, (midnight ? weekday : step_s < MINUTE ? seconds : minutes)(time_s), midnight]);
    }
    return found;
  }
  const months = STEPS_MONTHS.find((count) => (count * YEAR) / 12 >= least_s) ?? STEPS_MONTHS.at(-1);
  const at = (count) => new Date(0).setUTCFullYear(0, count) / 1000;
  const first = Math.floor((new Date(start_s * 1000).getUTCFullYear() * 12) / months) * months;
  for (let count = first; at(count) < end_s; count += months) {
    if (at(count) >= start_s) found.push([at(count), months < 12 ? month(at(count)) : String(count / 12), true]);
  }
  return found;
}

export const spanOf = (album) => [album.shots[0].order_s, album.shots.at(-1).order_s];

/** A narrow band's name stands beside it, if there is room before the next. */
export function drawBands(strip, shades, window, albums, open) {
  const [bands, washes] = [[], []];
  albums.forEach((album, index) => {
    const [from, to] = spanOf(album).map((time_s) => window.x(time_s));
    if (to < 0 || from > window.width) return;
    const left = Math.max(from, -8);
    const width = Math.max(Math.min(to, window.width + 8) - left, 3);
    const room =
      Math.min(albums[index + 1] ? window.x(spanOf(albums[index + 1])[0]) : Infinity, window.width) - left - 4;
    const beside = width < NAMED_PX;
    const style = { left: `${left}px`, "--width": `${width}px`, "max-width": `${Math.max(room, width)}px` };
    const attributes = { style, title: album.name, onclick: () => open(album) };
    const name = (!beside || room - width > NAMED_PX) && album.title;
    bands.push(h(beside ? "span.band.beside" : "span.band", attributes, name));
    washes.push(h("span", { style: { left: `${left}px`, width: `${width}px` } }));
  });
  fill(strip, bands);
  fill(shades, washes);
}
