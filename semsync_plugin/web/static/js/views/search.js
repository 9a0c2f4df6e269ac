// The results of a query, or the mistake in it.

import { h } from "../dom.js";
import { counted, longDate, quoted } from "../format.js";
import { choose } from "../pairing.js";
import { empty, grid } from "../parts.js";
import { eventLink, link, searchLink } from "../router.js";

const TERMS = [
  ["contributor:anna", "One person's files"],
  ["camera:nikon", "Part of a camera's name"],
  ["album:ceremony", "Part of an album's name"],
  ['time:"14 June 13:00..15:00"', "A range of corrected times"],
  ["time_of_day:22:00..02:00", "The same hours on any day"],
  ["around:IMG_0042,2min", "What everyone else shot meanwhile"],
  ["near:48.858,2.294,500m", "Near a place or a photo"],
  ["name:IMG_00", "Part of a file's name"],
  ["kind:video or kind:raw", "Either"],
  ["not status:synced sort:-time", "Leave out, and sort"],
];
const GUESSES = { contributor: "a person", camera: "a camera", album: "an album", name: "a file name", time: "a date" };

export function searchPage({ count, files, advice }, { parameters }) {
  const q = parameters.get("q") ?? "";
  const why = h("p", advice ?? "All terms must hold.");
  if (!count) return { title: "Search", content: empty("No file fits", why, cheatSheet()) };
  const more = link(["search"], { q, n: 2 * files.length });
  const content = [
    h("header.heading", h("div.titles", h("h1", counted(count, "file")), h("p.quiet", q || "Everything"))),
    /\bsort:/i.test(q) ? grid(files, choose) : runs(files).map(section),
    count > files.length &&
      h("p.tip", `These are the first ${files.length.toLocaleString("en")}. `, h("a", { href: more }, "Show more")),
  ];
  return { title: "Search", content, files };
}

const day = (file) => (file.time_s === null ? "No time" : longDate(file.time_s));

/** Neighbours of one event and one day. */
function runs(files) {
  const found = [];
  for (const file of files) {
    const last = found.at(-1)?.[0];
    if (last?.camera.event_id === file.camera.event_id && day(last) === day(file)) found.at(-1).push(file);
    else found.push([file]);
  }
  return found;
}

function section(files) {
  const { camera } = files[0];
  return [h("h2.day", day(files[0]), h("a", { href: eventLink(camera.event_id) }, camera.event)), grid(files, choose)];
}

export function searchProblem({ message, parts }) {
  const [before, blamed, after] = parts ?? [];
  const bare = message.includes("is not a term") && !blamed.includes(":") && /(^|\s)$/.test(before);
  const words = bare && blamed + after.match(/^(\s+[^\s:]+(?=\s|$))*/)[0]; // with the plain words that follow
  const guess = ([field, what]) => {
    const q = `${before}${field}:${quoted(words)}${(blamed + after).slice(words.length)}`;
    return h("a.button", { href: searchLink(q) }, what);
  };
  const content = empty(
    bare ? `What is “${words}”?` : "There is a mistake in this search",
    bare && h("div.actions", Object.entries(GUESSES).map(guess)),
    parts && h("pre", before, h("mark", blamed), after),
    h("p", { role: "alert" }, bare ? "Each term of a search is a field and a value, as below." : message),
    cheatSheet(),
  );
  return { title: "Search", content };
}

function cheatSheet() {
  return h(
    "dl.terms",
    TERMS.map(([term, meaning]) => [h("dt", h("code", term)), h("dd", meaning)]),
  );
}
