import { h, svg } from "./dom.js";

const PATHS = {
  broken: "M4 5h16v14H4zM4 19 20 5",
  check: "m5 13 4.5 4.5L19 7",
  clock: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7v5l3 2",
  close: "m6 6 12 12M18 6 6 18",
  download: "M12 4v11m-4-4 4 4 4-4M5 20h14",
  fit: "M4 9V5h4M20 9V5h-4M4 15v4h4M20 15v4h-4",
  help: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 1.8M12 16.7v.1",
  left: "m15 5-7 7 7 7",
  link: "M10 14a4 4 0 0 0 5.7 0l3-3A4 4 0 0 0 13 5.3l-1 1M14 10a4 4 0 0 0-5.7 0l-3 3a4 4 0 0 0 5.7 5.7l1-1",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  merge: "M4 6c6 0 5 6 10 6M4 18c6 0 5-6 10-6h6m-3-3 3 3-3 3",
  minus: "M5 12h14",
  pencil: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  people: "M9 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6M3 19c0-6 12-6 12 0M16 5a3 3 0 0 1 0 6M18 15c2 .5 3 2 3 4",
  pin: "M12 21c-4-4-7-7-7-11a7 7 0 0 1 14 0c0 4-3 7-7 11M12 8a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  play: "M8 5v14l11-7z",
  plus: "M5 12h14M12 5v14",
  right: "m9 5 7 7-7 7",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14m5 12 4 4",
  split: "M12 3v18M8 7H4v10h4M16 7h4v10h-4",
  star: "m12 4 2.5 5.2 5.5.8-4 4 1 5.6-5-2.7-5 2.7 1-5.6-4-4 5.5-.8z",
  theme: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18v18M12 8h7M12 12h9M12 16h7",
  timeline: "M4 7h9M9 12h11M6 17h9",
  undo: "M8 5 4 9l4 4M4 9h10a5 5 0 0 1 0 10h-3",
};

export function icon(name) {
  return svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
}

/** A button that shows only its icon. */
export function iconButton(name, label, onclick, attributes = {}) {
  return h("button.round", { type: "button", title: label, "aria-label": label, onclick, ...attributes }, icon(name));
}
