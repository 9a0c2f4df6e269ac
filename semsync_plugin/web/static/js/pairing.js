// Choosing two files as the same moment. While the tray is open, a click on any file chooses it.

import { decide } from "./decide.js";
import { fill, h } from "./dom.js";
import { iconButton } from "./icons.js";
import { button, describe } from "./parts.js";
import { picture } from "./pictures.js";
import { showFile } from "./router.js";

const tray = h("aside.tray", { "aria-label": "Match two photos" });
let chosen = [];

export const isPairing = () => tray.isConnected;

/** What a click on a file does. */
export function choose(file) {
  if (isPairing()) pick(file);
  else showFile(file.id);
}

/** Opens the tray. A file replaces one from its own camera, or else the second. */
export function pick(file = null) {
  if (file && chosen[0]?.camera.event_id !== file.camera.event_id) chosen = [];
  if (file && chosen.length && chosen[0].gallery !== file.gallery) chosen[1] = file;
  else if (file) chosen[0] = file;
  const slot = (index) => {
    const own = chosen[index];
    return h("div.slot", { title: own && describe(own) }, own ? picture(own) : String(index + 1));
  };
  const confirm = chosen.length === 2 && button("link", "Same moment", pin, "primary");
  const words = [
    ["Match two photos", "Choose a photo of a moment that two cameras saw."],
    [`From ${chosen[0]?.camera.label}`, "Now choose the same moment from another camera."],
    ["Are these the same moment?", "The less certain clock moves, with all its files."],
  ][chosen.length];
  const said = h("p", { role: "status" }, h("strong", words[0]), h("small", words[1]));
  document.body.append(fill(tray, slot(0), slot(1), said, confirm, iconButton("close", "Stop matching", stopPairing)));
  if (confirm) confirm.focus();
}

export function stopPairing() {
  chosen = [];
  tray.remove();
}

function pin() {
  const [a, b] = chosen;
  stopPairing();
  document.querySelector(".stage")?.focus({ preventScroll: true });
  decide({ kind: "same", a: a.id, b: b.id });
}
