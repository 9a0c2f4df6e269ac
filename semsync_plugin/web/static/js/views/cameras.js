// Every camera's verdict, and the graph of what ties them together.

import { graph } from "../charts/graph.js";
import { decide } from "../decide.js";
import { h } from "../dom.js";
import { counted } from "../format.js";
import { cover } from "../model.js";
import { badge, button, dot } from "../parts.js";
import { picture } from "../pictures.js";
import { cameraLink } from "../router.js";

export function camerasView(event) {
  const { anchored } = event.summary;
  const row = (camera) =>
    h(
      "li",
      camera.shots.length && picture(cover(camera.shots)),
      h(
        "div",
        h(
          "p.line",
          dot(camera),
          h("a", { href: cameraLink(camera), "data-key": `camera-${camera.id}` }, camera.label),
          badge(camera.clock_status),
        ),
        h("p.quiet", `${counted(camera.files, "file")}. It ${camera.verdict}`),
        !anchored &&
          !(camera.clockless || camera.restarts) &&
          button("star", "This clock is right", () => decide({ kind: "reference", gallery: camera.id })),
      ),
    );
  const unanchored = h(
    "p.callout",
    h("strong", "Nothing vouches for any of these clocks. "),
    "The order is known, but not the time of day, so no time is written outside the catalog until you name one.",
  );
  const connections = h(
    "section.box",
    h("h2", "Connections"),
    h("p.quiet", "A thicker line means more matching photos, more alike, and in closer agreement about the offset."),
    graph(event.cameras, event.connections),
  );
  const list = h("ul.cameras", event.cameras.map(row));
  return { content: [!anchored && unanchored, h("div.columns", list, event.cameras.length > 1 && connections)] };
}
