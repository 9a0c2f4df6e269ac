// What people have decided, each with a way back.

import { takeBack } from "../decide.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { describe, empty } from "../parts.js";
import { picture } from "../pictures.js";
import { eventLink, showFile } from "../router.js";

export function decisionsView(event) {
  if (event.decisions.length) return { content: decisionList(event, event.decisions) };
  return {
    content: empty(
      "Nothing decided by hand",
      h("p", "When you match two photos, set a clock or rename an album, it is listed here, and can be taken back."),
      h("a.button", { href: eventLink(event.id, "cameras") }, "Look at the cameras"),
    ),
  };
}

/** The latest first. */
export function decisionList(event, decisions) {
  const thumbnail = (file) =>
    h("button.tile", { type: "button", "aria-label": describe(file), onclick: () => showFile(file.id) }, picture(file));
  const row = (decision) =>
    h(
      "li",
      decision.files
        .map((id) => event.byId.get(id))
        .filter(Boolean)
        .map(thumbnail),
      h("p", decision.text),
      h(
        "button.button",
        { type: "button", onclick: () => takeBack(decision), "data-key": `decision-${decision.id}` },
        icon("undo"),
        "Take back",
      ),
    );
  return h("ul.decisions", decisions.toSorted((a, b) => b.id - a.id).map(row));
}
