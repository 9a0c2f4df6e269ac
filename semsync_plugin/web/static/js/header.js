// The bar at the top: home, search, the theme and the keys.

import { modal } from "./dialogs.js";
import { fill, h, isShortcut } from "./dom.js";
import { quoted } from "./format.js";
import { icon, iconButton } from "./icons.js";
import { isPairing, stopPairing } from "./pairing.js";
import { searchLink } from "./router.js";

const KEYS = {
  Anywhere: [
    ["/", "Search"],
    ["1 2 3 4", "Albums, timeline, cameras, decisions"],
    ["Esc", "Close"],
    ["?", "This list"],
  ],
  "Among photos": [
    ["← → ↑ ↓", "Move"],
    ["Enter", "Open, or choose for a match"],
  ],
  Timeline: [
    ["+ −", "Zoom; also the wheel, or a pinch"],
    ["0", "Show everything"],
    ["[ ]", "Previous or next album"],
    ["b", "Before or after correction"],
    ["m", "Choose for a match; also in the viewer"],
  ],
};

const box = h("input", { type: "search", "aria-label": "Search", autocomplete: "off", autocapitalize: "off" });
let eventName = null;

export function mountHeader() {
  const skip = h("button.button.skip", { onclick: () => document.querySelector("main").focus() }, "Skip to content");
  fill(
    document.querySelector(".top"),
    skip,
    h(
      "a.brand",
      { href: "#/", "aria-label": "Semsync: all events" },
      h("img", { src: "static/icon.svg", alt: "" }),
      h("span", "Semsync"),
    ),
    h("form.search", { role: "search", onsubmit }, icon("search"), box),
    iconButton("theme", "Switch between light and dark", switchTheme),
    iconButton("help", "Keyboard shortcuts", showKeys, { id: "keys" }),
  );
  box.spellcheck = false;
  document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
  addEventListener("keydown", onkeydown);
}

/** A search from within an event stays within it. */
export function setSearch(text, withinEvent) {
  eventName = withinEvent;
  if (text !== null) box.value = text;
  box.placeholder = withinEvent ? `Search ${withinEvent}` : "Search all events";
}

function onsubmit(event) {
  event.preventDefault();
  const scope = eventName && !/\bevent:/i.test(box.value) ? `event:${quoted(eventName)} ` : "";
  location.hash = searchLink((scope + box.value).trim());
}

function onkeydown(event) {
  if (document.querySelector("dialog[open]")) return;
  if (event.key === "Escape" && isPairing()) return stopPairing();
  const tab = /^[1-4]$/.test(event.key) && document.querySelectorAll(".tabs a")[event.key - 1];
  const action = tab ? () => tab.click() : { "/": () => box.focus(), "?": showKeys }[event.key];
  if (!action || !isShortcut(event)) return;
  event.preventDefault();
  action();
}

/** Switching back to the system's theme follows the system again. */
function switchTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (dataset.theme || system) === "dark" ? "light" : "dark";
  localStorage.setItem("theme", (dataset.theme = next === system ? "" : next));
}

function showKeys() {
  const row = ([keys, effect]) => [
    h(
      "dt",
      keys.split(" ").map((key) => h("kbd", key)),
    ),
    h("dd", effect),
  ];
  modal(
    "Keyboard",
    Object.entries(KEYS).map(([where, rows]) => [h("h3", where), h("dl.keys", rows.map(row))]),
  );
}
