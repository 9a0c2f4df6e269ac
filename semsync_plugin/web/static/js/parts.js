// Pieces that several views share.

import { h } from "./dom.js";
import { date, minutes, playtime, wall } from "./format.js";
import { icon } from "./icons.js";
import { STATUSES, fileName, hasHour, when } from "./model.js";
import { picture } from "./pictures.js";

export const describe = (file) => `${fileName(file)}, ${when(file)}, ${file.camera.label}`;

export function button(iconName, label, onclick, kind = "") {
  const attributes = { type: "button", onclick, "data-key": label };
  return h(`button.button${kind && `.${kind}`}`, attributes, iconName && icon(iconName), label);
}

export function badge(status) {
  return h(`span.badge.${status}`, { title: STATUSES[status][1] }, STATUSES[status][0]);
}

export function dot(camera) {
  return h("span.dot", { style: { "--colour": camera.colour }, title: camera.label });
}

export const who = (camera) => camera.contributor ?? camera.camera ?? "Unnamed camera";

export function kindMark(file) {
  if (file.kind === "video") return h("span.mark", icon("play"), file.duration_s && playtime(file.duration_s));
  if (file.placed_by === "look") return h("span.mark", "by look");
  if (file.placed_by === "day") return h("span.mark", "day only");
  return file.kind === "raw" && h("span.mark", "RAW");
}

export function dates(summary) {
  return summary.start ? date.range(wall(summary.start), wall(summary.end)) : "No dates yet";
}

export function empty(title, ...advice) {
  return h("div.empty", h("h2", title), advice);
}

/** Square tiles. It is one stop for Tab, and the arrow keys move within it. */
export function grid(files, choose) {
  const tiles = files.map((file, index) =>
    h(
      "button.tile",
      { type: "button", tabindex: index ? -1 : 0, "data-key": `file-${file.id}`, "aria-label": describe(file) },
      picture(file),
      kindMark(file),
      h(
        "span.caption",
        dot(file.camera),
        h("span.clipped", who(file.camera)),
        h("time", hasHour(file) ? minutes(file.time_s) : ""),
      ),
    ),
  );
  let stop = tiles[0];
  const indexOf = (event) => tiles.indexOf(event.target.closest(".tile"));
  const onfocusin = ({ target }) => {
    stop.tabIndex = -1;
    (stop = target).tabIndex = 0;
  };
  const onkeydown = (event) => {
    const columns = getComputedStyle(event.currentTarget).gridTemplateColumns.split(" ").length;
    const steps = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      Home: -Infinity,
      End: Infinity,
    };
    if (!steps[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    tiles[Math.max(0, Math.min(tiles.length - 1, indexOf(event) + steps[event.key]))].focus();
  };
  const onclick = (event) => indexOf(event) >= 0 && choose(files[indexOf(event)]);
  return h("div.grid", { onclick, onfocusin, onkeydown }, tiles);
}
