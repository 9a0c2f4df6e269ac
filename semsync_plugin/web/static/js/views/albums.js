// An event's sub-events as albums, and one album's files.

import { askMerge, askName } from "../decide.js";
import { h } from "../dom.js";
import { counted, hours, longDate, weekday } from "../format.js";
import { icon } from "../icons.js";
import { cover } from "../model.js";
import { choose } from "../pairing.js";
import { button, dot, empty, grid } from "../parts.js";
import { picture } from "../pictures.js";
import { eventLink, link } from "../router.js";

const LOOSE = "none"; // in place of an album's id
let lastSeen = {}; // { id, file }: a merge may end an album while it is open

export function albumsView(event) {
  const card = (id, title, shots, time) =>
    h(
      "a.card.album",
      { href: eventLink(event.id, "album", id), "data-key": `album-${id}` },
      h(
        "span.cover",
        picture(cover(shots), "medium"),
        id !== LOOSE && shots.every((file) => file.status === "unsynced") && h("span.mark.warning", "Clock not set"),
        h("span.mark", { title: "Files" }, shots.length.toLocaleString("en")),
      ),
      h(
        "span.line",
        h("strong.clipped", title),
        h("span.dots", [...new Set(shots.map((file) => file.camera))].slice(0, 6).map(dot)),
      ),
      h("small", time),
    );
  const cards = event.albums.map(({ id, title, shots, start_s, end_s }) =>
    card(id, title, shots, `${weekday(start_s)}${yearIfOdd(event, start_s)} · ${hours(start_s, end_s)}`),
  );
  const loose = event.loose.length && card(LOOSE, "In no album", event.loose, "Not placed on the timeline");
  return { content: h("div.cards", cards, loose) };
}

/** A clock that could not be set may put an album in another year. */
function yearIfOdd({ summary }, wall_s) {
  const year = String(new Date(wall_s * 1000).getUTCFullYear());
  return summary.start?.startsWith(year) ? "" : ` ${year}`;
}

export function albumView(event, route) {
  const id = route.parts[3];
  if (id === LOOSE) {
    const why = "These have no time that Semsync could use, or are still being synchronised.";
    const head = h("div.subheading", h("div.titles", h("h2", "In no album"), h("p.quiet", why)));
    return { title: "In no album", content: [head, grid(event.loose, choose)], files: event.loose };
  }
  const heir = lastSeen.id === id && event.byId.get(lastSeen.file)?.subevent;
  const album = event.albums.find((each) => each.id === Number(id)) ?? event.albums.find((each) => each.id === heir);
  if (!album) {
    const back = h("a.button", { href: eventLink(event.id) }, "All albums");
    return { content: empty("This album has been regrouped", h("p", "Its files are now in other albums."), back) };
  }
  lastSeen = { id, file: album.shots[0].id };
  const facts = [longDate(album.start_s), hours(album.start_s, album.end_s), counted(album.shots.length, "file")];
  const neighbour = (by, iconName, label) => {
    const other = event.albums[event.albums.indexOf(album) + by];
    const href = other && eventLink(event.id, "album", other.id);
    return h("a.round", { href, title: label, "aria-label": other && label }, icon(iconName));
  };
  const head = h(
    "div.subheading",
    h("div.titles", h("h2", album.title), h("p.quiet", facts.join(" · "))),
    h(
      "div.actions",
      button("pencil", "Rename", () => askName(album)),
      event.albums.length > 1 && button("merge", "Merge", () => askMerge(album, event.albums)),
      h("a.button", { href: link(["event", event.id, "timeline"], { album: album.id }) }, icon("timeline"), "Timeline"),
    ),
    h("div.neighbours", neighbour(-1, "left", "Previous album"), neighbour(1, "right", "Next album")),
  );
  const tip =
    album.shots.length > 1 && h("p.tip", "To split this album, open the photo that should start the next one.");
  return { title: album.title, content: [head, grid(album.shots, choose), tip], files: album.shots };
}
