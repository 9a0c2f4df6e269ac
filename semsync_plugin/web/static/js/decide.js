// Making decisions and taking them back. Those that need words open a form first.

import { send } from "./api.js";
import { ask, complain, field, hideToast, toast } from "./dialogs.js";
import { h } from "./dom.js";
import { DAY, hours, moment, weekday } from "./format.js";
import { fileName } from "./model.js";
import { button } from "./parts.js";

const SLOW_MS = 4000;
let busy = false;
let afterwards = async () => {};

export function afterEachDecision(refresh) {
  afterwards = refresh;
}

/** One at a time, so that a double click decides once. */
async function change(method, path, body) {
  if (busy) throw new Error("Your last decision is still being applied. Try again in a moment.");
  busy = true;
  document.body.classList.add("deciding");
  toast("Applying…", { kind: "busy" });
  const slow = setTimeout(() => toast("Still applying. A running sync goes first.", { kind: "busy" }), SLOW_MS);
  try {
    const answer = await send(method, path, body);
    await afterwards();
    return answer;
  } finally {
    busy = false;
    document.body.classList.remove("deciding");
    clearTimeout(slow);
    hideToast();
  }
}

async function submit(choice) {
  const decision = await change("POST", "decisions", choice);
  toast(decision.text, { action: button("undo", "Take back", () => takeBack(decision)) });
}

/** `choice` is a kind of choices.py with its fields, such as `{ kind: "same", a: 3, b: 7 }`. */
export async function decide(choice) {
  if (!busy) await submit(choice).catch(complain);
}

export async function takeBack(decision) {
  if (busy) return;
  await change("DELETE", `decisions/${decision.id}`).then(() => toast(`Taken back: ${decision.text}`), complain);
}

export function askTime(file) {
  const time_s = file.time_s ?? file.recorded_s;
  const alone = file.camera.restarts || file.recorded_s === null || file.precision_s >= DAY;
  const effect = alone ? "it is placed there" : `the other files of ${file.camera.label} move with it`;
  ask({
    title: "When was this taken?",
    body: [
      h("p", `If you know when ${fileName(file)} was taken, ${effect}.`),
      field("Local time at the event", "time", time_s === null ? "" : moment(time_s), "Such as 14 June 2025, 15:02"),
    ],
    action: "Set the time",
    submit: ({ time }) => submit({ kind: "taken", file: file.id, time }),
  });
}

export function askOffset(camera) {
  ask({
    title: "Set the offset",
    body: [
      h("p", `How wrong is the clock of ${camera.label}? This replaces the estimate.`),
      field("The clock is", "offset_s", camera.offset_s ? camera.error : "", "Such as 1 h 5 min slow, or 30 s fast"),
    ],
    action: "Set the offset",
    submit: ({ offset_s }) => submit({ kind: "offset", gallery: camera.id, offset_s }),
  });
}

export function askName(album) {
  ask({
    title: "Rename this album",
    body: field("Name", "name", album.title),
    action: "Rename",
    submit: ({ name }) => submit({ kind: "rename", subevent: album.id, name }),
  });
}

export function askMerge(album, albums) {
  const neighbour = albums[albums.indexOf(album) + 1] ?? albums.at(-2);
  const option = (other) =>
    h(
      "option",
      { value: other.id, selected: other === neighbour },
      `${other.title} (${weekday(other.start_s)}, ${hours(other.start_s, other.end_s)})`,
    );
  const others = h("select", { name: "other" }, albums.filter((other) => other !== album).map(option));
  ask({
    title: "Merge albums",
    body: h("label.field", h("span", `Merge ${album.title} with`), others, h("small", "Any between the two join too.")),
    action: "Merge",
    submit: ({ other }) => submit({ kind: "merge", subevent: album.id, other: Number(other) }),
  });
}
