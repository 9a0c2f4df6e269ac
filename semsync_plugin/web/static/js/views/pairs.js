// Photo pairs side by side: those behind an offset, and those that might settle one.

import { decide } from "../decide.js";
import { h } from "../dom.js";
import { moment } from "../format.js";
import { icon } from "../icons.js";
import { pick } from "../pairing.js";
import { describe, dot, kindMark } from "../parts.js";
import { picture } from "../pictures.js";
import { eventLink, showFile } from "../router.js";

const QUESTIONS = 4;

export function question(event, camera, candidates) {
  const alone = camera.restarts; // no one offset fits such a clock
  const effect = alone ? "A yes places that one file." : "One yes sets all of this camera's files.";
  const cards = cardsOf(event, candidates.slice(0, QUESTIONS), (pair) => [
    alone ? h("p", "If so, it is placed there.") : h("p", "If so, this clock is ", h("strong", pair.error), "."),
    answers(pair, "Yes, same moment", "No", ".primary"),
  ]);
  const byHand = h("a", { href: eventLink(event.id, "timeline"), onclick: () => pick() }, "match two photos yourself");
  const advice = cards.length
    ? [effect, " The same place at another time is a no. You can also ", byHand, "."]
    : [
        "No camera with a settled clock has a photo that looks alike. You can ",
        byHand,
        alone ? ", or" : ", make this camera the reference if its clock is right, or",
        " open a photo and say when it was taken.",
      ];
  return h("section.question", h("h3", "Same moment?"), h("p.quiet", advice), cards.length && h("div.pairs", cards));
}

export function pairsBehind(event, camera, pairs) {
  const cards = cardsOf(event, pairs, (pair) => [
    h("p", pair.verified ? "Details match" : "Alike in look", h("small", ` · ${pair.error}`)),
    answers(pair, "Same moment", "Reject", ""),
  ]);
  if (!cards.length) return !camera.doubted && !camera.clockless && h("p.tip", "No photo pairs bear on this clock.");
  return h(
    "section",
    h("h3", camera.clock_status === "unsynced" ? "The pairs behind the guess" : "The pairs behind it"),
    h("div.pairs", cards),
  );
}

function cardsOf(event, pairs, foot) {
  const side = (file, time) =>
    h(
      "figure",
      h(
        "button.tile",
        { type: "button", "aria-label": describe(file), onclick: () => showFile(file.id) },
        picture(file, "medium"),
        kindMark(file),
      ),
      h("figcaption", h("span.line", dot(file.camera), h("span.clipped", file.camera.short)), h("small", time)),
    );
  const card = (pair) => {
    const [own, other] = [event.byId.get(pair.file), event.byId.get(pair.other)];
    if (!own || !other) return null;
    const sides = [side(own, `Dated ${moment(own.recorded_s)}`), side(other, moment(other.time_s ?? other.recorded_s))];
    return h("article.pair", sides, h("footer", foot(pair)));
  };
  return pairs.map(card).filter(Boolean);
}

function answers(pair, yes, no, emphasis) {
  const answer = (selector, kind, iconName, label) => {
    const onclick = () => decide({ kind, a: pair.file, b: pair.other });
    return h(
      selector,
      { type: "button", onclick, "data-key": `${label}-${pair.file}-${pair.other}` },
      icon(iconName),
      label,
    );
  };
  return h(
    "div.actions",
    answer(`button.button${emphasis}`, "same", "check", yes),
    answer("button.button", "reject", "close", no),
  );
}
