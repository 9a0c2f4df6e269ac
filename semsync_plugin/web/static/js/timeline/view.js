// The timeline's controls and keys.

import { h, isShortcut } from "../dom.js";
import { counted } from "../format.js";
import { iconButton } from "../icons.js";
import { choose, pick } from "../pairing.js";
import { button } from "../parts.js";
import { eventLink } from "../router.js";
import { spanOf } from "./axis.js";
import { Stage } from "./stage.js";
import { bulk, firstFrom } from "./window.js";

const AROUND_S = 300; // of a file that is asked for
const FAR = 3; // times the event's length: a clock that could not be set may say 1970
let last = null; // the stage that was left, to come back to

export function timelineView(event, { parameters }) {
  const previous = last?.event.id === event.id && !parameters.size ? last : null;
  const stage = (last = new Stage(open));
  const { window } = stage;

  function open() {
    const album = event.albums.find(({ id }) => id === Number(parameters.get("album")));
    const file = event.byId.get(Number(parameters.get("at")));
    if (previous) window.set(previous.window.start_s, previous.window.span_s);
    else if (file && file.order_s !== null) stage.frame(file.order_s - AROUND_S, file.order_s + AROUND_S, false);
    else stage.frame(...(album ? spanOf(album) : extent(stage)), false);
    if (file && file.order_s !== null) stage.point(file);
    stage.element.classList.toggle("pointing", Boolean(file));
  }

  const sides = { recorded_s: "Before", order_s: "After" };
  const switches = Object.entries(sides).map(([key, label]) =>
    h("button", { type: "button", "data-side": key, onclick: () => show(stage.event, key) }, label),
  );
  const untimed = h("a.tip", { href: eventLink(event.id, "album", "none") });

  function show(next, key) {
    stage.set(next, key);
    for (const each of switches) each.ariaPressed = each.dataset.side === stage.key;
    const count = next.files.length - stage.placed.length;
    untimed.textContent = count ? `${counted(count, "file")} with no place on the timeline` : "";
  }

  const fit = () => stage.frame(...extent(stage));
  const zoom = (factor) => window.zoom(factor, pivot(stage));
  const keys = {
    "+": () => zoom(2),
    "=": () => zoom(2),
    "-": () => zoom(0.5),
    0: fit,
    "[": () => stepAlbum(stage, -1),
    "]": () => stepAlbum(stage, 1),
    b: () => show(stage.event, stage.key === "order_s" ? "recorded_s" : "order_s"),
    m: () => pick(stage.cursor),
    Enter: () => stage.cursor && choose(stage.cursor),
    ArrowLeft: () => stepFile(stage, -1, 0),
    ArrowRight: () => stepFile(stage, 1, 0),
    ArrowUp: () => stepFile(stage, 0, -1),
    ArrowDown: () => stepFile(stage, 0, 1),
  };
  const onkeydown = (press) => {
    const bracket = "[]".includes(press.key) && !press.metaKey; // many keyboards need Alt for these
    if (
      !keys[press.key] ||
      !(bracket || isShortcut(press)) ||
      (press.key === "Enter" && press.target !== stage.element)
    )
      return;
    press.preventDefault();
    stage.element.classList.add("pointing");
    if (press.key.startsWith("Arrow")) stage.element.focus({ preventScroll: true });
    keys[press.key]();
  };
  const tools = h(
    "div.tools",
    h("div.switch", { role: "group", "aria-label": "Before or after correction" }, switches),
    stage.caption,
    h(
      "div.actions",
      iconButton("left", "Previous album", keys["["]),
      iconButton("right", "Next album", keys["]"]),
      iconButton("minus", "Zoom out", keys["-"]),
      iconButton("plus", "Zoom in", keys["+"]),
      iconButton("fit", "Show everything", fit),
      event.cameras.length > 1 && button("link", "Match two photos", () => pick()),
    ),
  );
  show(event, previous?.key);
  return {
    content: h("div.timeline", { onkeydown }, tools, stage.element, untimed),
    focus: stage.element,
    update(next) {
      const wasWhole = stage.lanes.every(({ times }) => !times.length) || showsAll(stage);
      const wasEmpty = !showsAny(stage);
      show(next);
      if (wasWhole ? !showsAll(stage) : !wasEmpty && !showsAny(stage)) stage.frame(...extent(stage), !wasEmpty);
    },
  };
}

/** Everything, except strays and files that an unset clock puts far from the event. Their lanes point to them. */
function extent({ key, lanes, placed }) {
  const ends = (times) => [times.reduce((a, b) => Math.min(a, b)), times.reduce((a, b) => Math.max(a, b))];
  const all = lanes.flatMap((lane) => lane.times);
  const sure = placed.filter((file) => file.status !== "unsynced");
  if (key !== "order_s" || !all.length) return all.length ? ends(all) : [0, 0];
  const [start_s, end_s] = bulk((sure.length > 1 ? sure : placed).map((file) => file.order_s));
  const reach_s = FAR * Math.max(end_s - start_s, AROUND_S);
  return ends(all.filter((time_s) => time_s >= start_s - reach_s && time_s <= end_s + reach_s));
}

/** A view of everything stays one as files arrive, and a clock that moves never leaves an empty view behind. */
function showsAll(stage) {
  const [start_s, end_s] = extent(stage);
  return stage.window.start_s <= start_s && end_s <= stage.window.end_s;
}

function showsAny({ lanes, window }) {
  return lanes.some(({ times }) => times[firstFrom(times, window.start_s)] <= window.end_s);
}

/** Where to zoom, so that it never ends in an empty stretch: at the cursor, or else at the file nearest the middle. */
function pivot({ cursor, lanes, key, window }) {
  const middle = window.width / 2;
  const place = (file) => (file ? window.x(file[key]) : -1);
  const near = lanes.map((lane) => place(lane.nearest(window.time(middle))));
  near.sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle));
  return [place(cursor), ...near].find((x) => x >= 0 && x <= window.width) ?? middle;
}

/** From a view of several albums, it goes to the first or the last of them. */
function stepAlbum(stage, by) {
  const {
    window,
    event: { albums },
  } = stage;
  const inSight = albums.filter((album) => spanOf(album)[1] >= window.start_s && spanOf(album)[0] <= window.end_s);
  const beyond = (album) => by * (spanOf(album)[0] - window.start_s) > 0;
  const [here, onward] = [albums.findIndex(({ id }) => id === stage.album), by > 0 ? albums : albums.toReversed()];
  const stepping = inSight.includes(albums[here]) && (inSight.length < albums.length || albums.length < 3);
  const album =
    stepping || inSight.length === 1
      ? albums[(stepping ? here : albums.indexOf(inSight[0])) + by]
      : (inSight.at(by > 0 ? 0 : -1) ?? onward.find(beyond));
  if (!album) return;
  stage.album = album.id;
  stage.frame(...spanOf(album));
}

/** Along the cursor's lane, or to the nearest file of another. With no cursor in sight, to the first file that is. */
function stepFile(stage, along, across) {
  const { cursor, window, key } = stage;
  const lanes = stage.lanes.filter((lane) => lane.files.length);
  const at = lanes.findIndex((lane) => lane.files.includes(cursor));
  if (at < 0 || cursor[key] < window.start_s || cursor[key] > window.end_s) {
    const firsts = lanes.map(({ files, times }) => files[firstFrom(times, window.start_s)]);
    stage.point(
      firsts.find((file) => file && file[key] <= window.end_s) ?? (lanes[0] && lanes[0].nearest(window.start_s)),
    );
  } else if (along) {
    stage.point(lanes[at].files[lanes[at].files.indexOf(cursor) + along]);
  } else if (lanes[at + across]) {
    stage.point(lanes[at + across].nearest(cursor[key]));
  }
}
