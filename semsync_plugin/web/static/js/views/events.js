// All events, the latest first.

import { h } from "../dom.js";
import { counted } from "../format.js";
import { records } from "../model.js";
import { dates, empty } from "../parts.js";
import { picture } from "../pictures.js";
import { eventLink } from "../router.js";

export function eventsPage({ columns, events }) {
  if (!events.length) {
    const advice = h("p", "Give each person a sub-folder, and run this. The event appears here by itself.");
    return { title: "Events", content: empty("No events yet", advice, h("pre", "semsync sync FOLDER")) };
  }
  const card = (event) =>
    h(
      "a.card",
      { href: eventLink(event.id), "data-key": `event-${event.id}` },
      h(
        "span.cover.mosaic",
        records(columns, event.covers).map((file, at) => picture(file, at ? "small" : "medium")),
      ),
      h(
        "span.line",
        h("strong.clipped", event.event),
        event.doubts && h("span.badge.likely", `${event.doubts} to check`),
      ),
      h("small", [dates(event), counted(event.files, "file"), counted(event.galleries, "camera")].join(" · ")),
    );
  const latestFirst = events.toSorted((a, b) => (b.start ?? "~").localeCompare(a.start ?? "~"));
  return {
    title: "Events",
    content: [h("header.heading", h("h1", "Events")), h("div.cards.wide", latestFirst.map(card))],
  };
}
