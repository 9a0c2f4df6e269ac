// One photo or video, over the view that lists it.

import { mediaAddress, troubleWith } from "./api.js";
import { askTime, decide } from "./decide.js";
import { toast } from "./dialogs.js";
import { fill, h, isShortcut, keepingFocus } from "./dom.js";
import { moment, playtime, quoted, zone } from "./format.js";
import { icon, iconButton } from "./icons.js";
import { fileName, hasHour, when } from "./model.js";
import { pick } from "./pairing.js";
import { badge, button, dot } from "./parts.js";
import { cameraLink, eventLink, hideFile, link, searchLink, showFile } from "./router.js";

const SWIPE_PX = 60;
const PLACED = {
  hand: "Placed by a time that you gave it.",
  capture: "Placed with the other half of its Live Photo or RAW+JPEG pair.",
  copy: "A copy, placed with its original.",
  look: "It has no usable time, and lies beside the photos that it resembles.",
  day: "Only its day is known.",
};

const screen = h("div.screen", { ontouchstart, ontouchend });
const panel = h("div.panel");
const steps = h("div.steps");
const dialog = h("dialog.viewer", { "aria-label": "Viewer", tabindex: -1, oncancel, onkeydown }, steps, screen, panel);
let shown = null; // { file, files, index }
let touched = null;

/** Shows the file with this id, or closes. `albums` are those of its event, if known. */
export function view(id, files, albums = []) {
  const index = files.findIndex((file) => file.id === id);
  if (index < 0) return close();
  const [file, before] = [files[index], shown?.file];
  shown = { file, files, index };
  if (file.id !== before?.id || file.version !== before.version) fill(screen, media(file));
  keepingFocus(() => {
    fill(
      panel,
      facts(
        file,
        albums.find((album) => album.id === file.subevent),
      ),
    );
    fill(
      steps,
      iconButton("close", "Close the viewer", hideFile, { "data-key": "close" }),
      h("span.count", `${(index + 1).toLocaleString("en")} of ${files.length.toLocaleString("en")}`),
      index > 0 && iconButton("left", "Previous", () => step(-1), { "data-key": "previous" }),
      index < files.length - 1 && iconButton("right", "Next", () => step(1), { "data-key": "next" }),
    );
  });
  if (!dialog.open) document.body.appendChild(dialog).showModal();
  if (!before || document.activeElement === document.body) dialog.focus();
}

function close() {
  if (!shown) return;
  dialog.querySelector(".toast")?.remove();
  dialog.close();
  fill(screen); // stops a video
  document.querySelector(`.tile[data-key="file-${shown.file.id}"]`)?.focus();
  shown = null;
}

function step(by) {
  const next = shown.files[shown.index + by];
  if (next) showFile(next.id);
}

function media(file) {
  const address = mediaAddress(file, file.kind === "video" ? "video" : "large");
  const note = h("p.note", { role: "alert", hidden: true });
  const still = (size, more) =>
    h("img", { src: mediaAddress(file, size), alt: "", onerror: ({ target }) => target.remove(), ...more });
  const explain = async (otherwise) => {
    fill(note, (await troubleWith(address)) ?? otherwise).hidden = false;
  };
  if (file.kind !== "video") {
    const large = still("large", { alt: fileName(file), onload: () => preload(shown?.files[shown.index + 1]) });
    large.addEventListener("error", () => explain("This file cannot be shown."));
    return [still("small"), large, note];
  }
  const onerror = () => {
    video.pause();
    video.replaceWith(still("large"));
    explain("This browser cannot play this video's format or codec. Download it to watch it in another player.");
  };
  // A browser that lacks the picture's codec may play just the sound, and report no error.
  const onloadedmetadata = () => video.videoWidth || onerror();
  const playing = { controls: true, autoplay: true, playsinline: true, poster: mediaAddress(file, "large") };
  const video = h("video", { src: address, ...playing, onerror, onloadedmetadata });
  return [video, note];
}

function preload(file) {
  if (file) new Image().src = mediaAddress(file, "large");
}

function facts(file, album) {
  const { camera } = file;
  const row = (term, ...value) => [h("dt", term), h("dd", value)];
  const go = (iconName, label, href) => h("a.button", { href, "data-key": label }, icon(iconName), label);
  const placed = hasHour(file);
  const splittable = file.subevent !== null && album?.shots[0] !== file;
  const timeline = link(["event", camera.event_id, "timeline"], { at: file.id });
  return [
    h("h2", fileName(file)),
    h("p.when", when(file), placed && file.zone_s !== null && h("small", ` ${zone(file.zone_s)}`)),
    PLACED[file.placed_by] && h("p.quiet", PLACED[file.placed_by]),
    h(
      "dl",
      row("Camera", dot(camera), h("a", { href: cameraLink(camera) }, camera.label)),
      row("Clock", badge(file.status)),
      row("Recorded", file.recorded_s === null ? "No time" : moment(file.recorded_s)),
      album && row("Album", h("a", { href: eventLink(camera.event_id, "album", album.id) }, album.title)),
      file.duration_s && row("Length", playtime(file.duration_s)),
      row("File", file.path),
    ),
    h("h3", "Correct"),
    h(
      "div.actions",
      button("link", "Same moment as…", match),
      button("clock", "Taken at…", () => askTime(file)),
      splittable && button("split", "Start a new album here", () => decide({ kind: "split", file: file.id })),
    ),
    h("h3", "Explore"),
    h(
      "div.actions",
      placed && go("people", "Others at this moment", searchLink(`around:${file.id},2min`)),
      file.time_s !== null && go("timeline", "On the timeline", timeline),
      file.located && go("pin", "Nearby", searchLink(`event:${quoted(camera.event)} near:${file.id}`)),
      button("download", "Download", () => download(file)),
    ),
  ];
}

async function download(file) {
  const href = mediaAddress(file, "original");
  const trouble = await troubleWith(href);
  if (trouble) toast(trouble, { kind: "failed" });
  else h("a", { href, download: "" }).click();
}

function match() {
  const { file } = shown;
  hideFile();
  pick(file);
}

function oncancel(event) {
  event.preventDefault();
  hideFile();
}

function onkeydown(event) {
  const action = { ArrowLeft: () => step(-1), ArrowRight: () => step(1), m: match }[event.key];
  if (!action || !isShortcut(event) || event.target.closest("video")) return;
  event.preventDefault();
  action();
}

function ontouchstart({ touches, target }) {
  touched = touches.length === 1 && visualViewport.scale === 1 && !target.closest("video") ? touches[0] : null;
}

function ontouchend({ changedTouches: [end] }) {
  if (!touched) return;
  const [across, down] = [end.clientX - touched.clientX, end.clientY - touched.clientY];
  if (Math.abs(across) > Math.max(SWIPE_PX, Math.abs(down))) step(across < 0 ? 1 : -1);
}
