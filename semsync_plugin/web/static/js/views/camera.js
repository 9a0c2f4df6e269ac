// One camera: its offset, the evidence for it, and the ways to overrule it.

import { get } from "../api.js";
import { plot } from "../charts/plot.js";
import { askOffset, decide } from "../decide.js";
import { fill, h, keepingFocus } from "../dom.js";
import { counted, moment, quoted, roughly, wall } from "../format.js";
import { STATUSES } from "../model.js";
import { badge, button, dot, empty } from "../parts.js";
import { cameraLink, eventLink, searchLink } from "../router.js";
import { decisionList } from "./decisions.js";
import { pairsBehind, question } from "./pairs.js";

export function cameraView(first, route) {
  const content = h("div.camera");
  let [event, evidence, asking] = [first, null, false];
  const find = () => event.cameras.find((camera) => camera.id === Number(route.parts[3]));

  function draw() {
    keepingFocus(() => fill(content, find() ? sections(event, find(), evidence) : gone(event)));
    const chip = content.querySelector(".chip[aria-current]");
    if (chip) chip.parentElement.scrollLeft = chip.offsetLeft - chip.parentElement.clientWidth / 3;
  }

  async function update(next) {
    event = next;
    draw();
    if (asking) return;
    content.ariaBusy = asking = true; // the old evidence stays in place, dimmed
    evidence = await get(`galleries/${Number(route.parts[3])}`).catch((error) => ({ error }));
    content.ariaBusy = asking = false;
    if (event !== next && content.isConnected) update(event);
    else draw();
  }

  update(first);
  return { title: find()?.label, content, update: (next) => void update(next) };
}

function gone(event) {
  const back = h("a.button", { href: eventLink(event.id, "cameras") }, "All cameras");
  return empty("This camera has no files here any more", back);
}

function sections(event, camera, evidence) {
  const decisions = event.decisions.filter((decision) => decision.galleries.includes(camera.id));
  const known = evidence && !evidence.error;
  const telling = known && !camera.restarts && evidence.curve.some(([, height]) => Math.abs(height) > 0.5);
  return [
    switcher(event, camera),
    h("div.subheading", h("div.titles", h("h2", camera.label), h("p.quiet", meaning(camera))), actions(event, camera)),
    figures(event, camera),
    !evidence && h("p.box.waiting", "Weighing the evidence…"),
    evidence?.error && h("p.box.problem", { role: "alert" }, evidence.error.message),
    known && camera.doubted && question(event, camera, evidence.candidates),
    camera.stretches.length && stretches(camera),
    decisions.length && h("section", h("h3", "Your decisions"), decisionList(event, decisions)),
    telling && h("section.box", plot(camera, evidence)),
    known && pairsBehind(event, camera, evidence.pairs),
  ];
}

function switcher(event, camera) {
  const chip = (each) =>
    h(
      "a.chip",
      { href: cameraLink(each), "aria-current": each === camera ? "page" : null, title: each.label },
      dot(each),
      each.short,
      each.doubted && h("span.doubt", { title: "In doubt" }, "?"),
    );
  return event.cameras.length > 1 && h("nav.chips", { "aria-label": "Cameras" }, event.cameras.map(chip));
}

function meaning(camera) {
  if (camera.clockless) return `${camera.note ?? ""} It has no clock of its own to set.`;
  if (camera.restarts) return camera.note;
  return [STATUSES[camera.clock_status][1], camera.note].filter(Boolean).join(" ");
}

function filesLink(camera) {
  const terms = { event: camera.event, contributor: camera.contributor ?? "", camera: camera.camera ?? "" };
  const words = Object.entries(terms).map(([field, value]) => `${field}:${quoted(value)}`);
  return searchLink(words.join(" "));
}

function figures(event, camera) {
  const figure = (term, ...value) => h("div", h("dt", term), h("dd", value));
  const unsynced = camera.clock_status === "unsynced";
  return h(
    "dl.figures",
    figure("The clock is", unsynced ? "unknown" : camera.error),
    unsynced && camera.guess && figure("Weak guess", camera.guess),
    camera.uncertainty_s && figure("Uncertainty", `±${roughly(camera.uncertainty_s)}`),
    figure("Status", badge(camera.clock_status)),
    camera.scenes && figure("Shared scenes", String(camera.scenes)),
    figure("Files", h("a", { href: filesLink(camera) }, camera.files.toLocaleString("en"))),
  );
}

function actions(event, camera) {
  if (camera.clockless) return h("div.actions", h("a.button", { href: filesLink(camera) }, "Show its files"));
  const act = (kind) => () => decide({ kind, gallery: camera.id });
  const status = camera.clock_status;
  const confirmable = status === "likely" || status === "synced" || (status === "unsynced" && camera.guess);
  const locked = event.decisions.some(({ kind, galleries }) => kind === "lock" && galleries.includes(camera.id));
  const lockLabel = status === "unsynced" ? "Leave as recorded" : "Lock";
  const explained = (control, title) => control && Object.assign(control, { title });
  return h(
    "div.actions",
    explained(
      confirmable && button("check", status === "unsynced" ? "Use the guess" : "Confirm", act("confirm")),
      "Accept this offset as right",
    ),
    !camera.restarts && button("clock", "Set offset…", () => askOffset(camera)),
    !locked && explained(button("lock", lockLabel, act("lock")), "Keep these times, whatever is uploaded later"),
    !camera.restarts &&
      (status !== "reference" || !event.summary.anchored) &&
      explained(button("star", "Make reference", act("reference")), "This clock is right: set the others to it"),
  );
}

function stretches(camera) {
  const row = (stretch) =>
    h(
      "tr",
      h("td", stretch.videos ? "Videos" : `${moment(wall(stretch.start))} to ${moment(wall(stretch.end))}`),
      h("td", counted(stretch.files, "file")),
      h(
        "td",
        stretch.clock_status === "unsynced" ? "as recorded" : stretch.error,
        stretch.uncertainty_s && `, ±${roughly(stretch.uncertainty_s)}`,
        stretch.drift_s_a_day &&
          `; ${stretch.drift_s_a_day > 0 ? "loses" : "gains"} ${roughly(stretch.drift_s_a_day)} a day`,
      ),
      h("td", badge(stretch.clock_status)),
    );
  const head = h(
    "tr",
    ["On its own dial", "Files", "The clock is", "Status"].map((name) => h("th", name)),
  );
  return h(
    "section.box",
    h("h3", "This clock changed along the way"),
    h("table", h("thead", head), h("tbody", camera.stretches.map(row))),
  );
}
