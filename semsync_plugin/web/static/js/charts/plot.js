// The evidence against the offset. The axis is logarithmic to both sides of the present offset, since rivals may lie
// minutes or decades away.

import { h, svg } from "../dom.js";
import { DAY, HOUR, MINUTE, YEAR, roughly } from "../format.js";

const HEIGHT = 230;
const MARGIN = { top: 26, right: 12, bottom: 28, left: 34 };
const LINEAR_S = 10 * MINUTE; // within this, the axis is about linear
const TICKS_S = [10 * MINUTE, HOUR, 6 * HOUR, DAY, 7 * DAY, 60 * DAY, YEAR, 10 * YEAR, 50 * YEAR];
const TICK_PX = 58;

export function plot(camera, { curve }) {
  const frame = h("div.plot");
  const unsynced = camera.clock_status === "unsynced";
  const centre_s = unsynced ? (camera.guess_s ?? 0) : camera.offset_s;
  const centre = unsynced && camera.guess ? `guess: ${camera.guess}` : centre_s ? camera.error : "as recorded";
  new ResizeObserver(() => {
    if (frame.clientWidth)
      frame.replaceChildren(drawing(frame.clientWidth, curve, centre_s, centre, camera.uncertainty_s));
  }).observe(frame);
  const reading =
    "How well the pictures agree with the other cameras at each offset, as the logarithm of the odds against chance. " +
    "One tall peak is a clear answer; several of a height are rivals.";
  return [h("h3", "Evidence by offset"), h("p.quiet", reading), frame];
}

function drawing(width, curve, centre_s, centre, uncertainty_s) {
  const warp = (offset_s) => Math.asinh((offset_s - centre_s) / LINEAR_S);
  const [left, right] = [Math.min(warp(curve[0][0]), warp(0), -2), Math.max(warp(curve.at(-1)[0]), warp(0), 2)];
  const scores = curve.map(([, score]) => score);
  const high = Math.max(...scores, 2);
  const low = Math.max(Math.min(...scores, 0), -high / 2); // deep valleys would flatten the peaks
  const bottom = HEIGHT - MARGIN.bottom;
  const x = (offset_s) =>
    MARGIN.left + ((warp(offset_s) - left) / (right - left)) * (width - MARGIN.left - MARGIN.right);
  const y = (score) => bottom - ((Math.max(score, low) - low) / (high - low)) * (bottom - MARGIN.top);
  const points = curve.map(([offset_s, score]) => `${x(offset_s).toFixed(1)},${y(score).toFixed(1)}`).join(" ");
  const upright = (selector, offset_s) =>
    svg(selector, { x1: x(offset_s), x2: x(offset_s), y1: MARGIN.top - 6, y2: bottom });
  const label = (selector, at, top, text) => {
    const half = text.length * 3.4;
    return svg(selector, { x: Math.max(half, Math.min(width - half, at)), y: top }, text);
  };
  const ticks = [-1, 1].flatMap((side) => {
    let last = x(centre_s);
    return TICKS_S.map((away_s) => {
      const at = x(centre_s + side * away_s);
      if (Math.abs(at - last) < TICK_PX || at < MARGIN.left || at > width - MARGIN.right) return null;
      last = at;
      return [
        upright("line.rule", centre_s + side * away_s),
        label("text", at, HEIGHT - 8, `${side < 0 ? "−" : "+"}${roughly(away_s)}`),
      ];
    });
  });
  const level = (score) => [
    svg(score ? "line.rule" : "line.chance", { x1: MARGIN.left, x2: width - MARGIN.right, y1: y(score), y2: y(score) }),
    svg("text.level", { x: MARGIN.left - 8, y: y(score) + 4 }, String(score)),
  ];
  const [from, to] = [x(centre_s - (uncertainty_s ?? 0)), x(centre_s + (uncertainty_s ?? 0))];
  const crowded = Math.abs(x(0) - x(centre_s)) < centre.length * 3.4 + 50;
  return svg(
    "svg",
    { width, height: HEIGHT, role: "img", "aria-label": `The evidence at each offset, around ${centre}` },
    ticks,
    [0, Math.floor(high)].map(level),
    svg("rect.spread", { x: from, width: to - from, y: MARGIN.top - 6, height: bottom - MARGIN.top + 6 }),
    svg("polygon.area", { points: `${x(curve[0][0])},${y(0)} ${points} ${x(curve.at(-1)[0])},${y(0)}` }),
    svg("polyline.curve", { points }),
    centre_s && [upright("line.recorded", 0), !crowded && label("text", x(0), 13, "as recorded")],
    upright("line.present", centre_s),
    label("text.present", x(centre_s), 13, centre),
  );
}
