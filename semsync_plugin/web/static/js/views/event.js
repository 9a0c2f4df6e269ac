// The frame around an event's views: its name, its tabs, and what needs a person's eye.

import { modal } from "../dialogs.js";
import { fill, h } from "../dom.js";
import { counted } from "../format.js";
import { dates, empty } from "../parts.js";
import { cameraLink, eventLink } from "../router.js";
import { timelineView } from "../timeline/view.js";
import { albumView, albumsView } from "./albums.js";
import { cameraView } from "./camera.js";
import { camerasView } from "./cameras.js";
import { decisionsView } from "./decisions.js";

const TABS = { albums: "Albums", timeline: "Timeline", cameras: "Cameras", decisions: "Decisions" };
const VIEWS = new Map([
  ["albums", ["albums", albumsView]],
  ["album", ["albums", albumView]],
  ["timeline", ["timeline", timelineView]],
  ["cameras", ["cameras", camerasView]],
  ["camera", ["cameras", cameraView]],
  ["decisions", ["decisions", decisionsView]],
]);

export function eventPage(event, route) {
  const [tab, draw] = VIEWS.get(route.parts[2]) ?? VIEWS.get("albums");
  const inner = event.files.length ? draw(event, route) : nothingYet();
  const head = fill(h("header.heading.event"), heading(event, tab));
  const page = {
    title: `${inner.title ?? TABS[tab]} – ${event.summary.event}`,
    content: [head, inner.content],
    files: inner.files ?? event.files,
    albums: event.albums,
    focus: inner.focus,
  };
  if (inner.update) {
    page.update = (next) => {
      fill(head, heading(next, tab));
      Object.assign(page, { files: inner.update(next) ?? next.files, albums: next.albums });
    };
  }
  return page;
}

function nothingYet() {
  return { content: empty("No photos yet", h("p", "They appear here as soon as a sync or a watcher has read them.")) };
}

function heading(event, tab) {
  const { summary } = event;
  const counts = { albums: event.albums.length, cameras: event.cameras.length, decisions: event.decisions.length };
  const facts = [dates(summary), counted(event.files.length, "file")];
  const tabLink = ([name, label]) =>
    h(
      "a",
      { href: eventLink(event.id, name), "aria-current": name === tab ? "page" : null, "data-key": `tab-${name}` },
      label,
      counts[name] && h("small", String(counts[name])),
    );
  return [
    h("div.titles", h("h1", summary.event), h("p.quiet", facts.join(" · "))),
    h("div.actions", noticesButton(event), attention(event)),
    h("nav.tabs", { "aria-label": "Views of this event" }, Object.entries(TABS).map(tabLink)),
  ];
}

function attention(event) {
  const doubted = event.cameras.filter((camera) => camera.doubted);
  const call = (href, text) => h("a.button.attention", { href, "data-key": "attention" }, text);
  if (!event.summary.anchored) return call(eventLink(event.id, "cameras"), "Whose clock is right?");
  return doubted.length && call(cameraLink(doubted[0]), `Check ${counted(doubted.length, "camera")}`);
}

function noticesButton({ notices, notice_counts, summary }) {
  if (!notices.length) return null;
  const label = Object.entries(notice_counts).map(([state, count]) => `${count.toLocaleString("en")} ${state}`);
  const unlisted = Object.values(notice_counts).reduce((sum, count) => sum + count) - notices.length;
  const row = ({ state, path, cause }) =>
    h("li", h("strong", path.replace(`${summary.path}/`, "")), h("small", `${state}: ${cause}`));
  const onclick = () =>
    modal(
      "Waiting or left out",
      h("ul.notices", notices.map(row)),
      unlisted && h("p.quiet", `And ${unlisted.toLocaleString("en")} more: `, h("code", "semsync status")),
    );
  return h("button.button", { type: "button", onclick, "data-key": "notices" }, label.join(", "));
}
