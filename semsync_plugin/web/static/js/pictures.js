// Previews load when they come into sight, a few at a time: a browser has six connections, and decisions need one.

import { mediaAddress, troubleWith } from "./api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

const AT_ONCE = 4;
const RETRY_MS = 10_000; // a drive may come back
const addresses = new WeakMap();
const wanted = new Set();
const loaded = new Set();
const failed = new Map(); // the cause, by address
let loading = 0;

const sight = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) wanted[isIntersecting ? "add" : "delete"](target);
    pump();
  },
  { rootMargin: "300px" },
);

/** A frame that fills with the file's preview: "small", "medium" or "large". */
export function picture(file, size = "small") {
  const frame = h("span.picture");
  addresses.set(frame, mediaAddress(file, size));
  sight.observe(frame);
  return frame;
}

function pump() {
  for (const frame of wanted) {
    const address = addresses.get(frame);
    if (loading >= AT_ONCE && !loaded.has(address) && !failed.has(address)) continue;
    wanted.delete(frame);
    sight.unobserve(frame);
    if (failed.has(address)) markBroken(frame, failed.get(address));
    else if (loaded.has(address)) frame.append(h("img", { src: address, alt: "", draggable: "false" }));
    else if (frame.isConnected) load(frame, address);
  }
}

async function load(frame, address) {
  loading += 1;
  const image = h("img.arriving", { src: address, alt: "", draggable: "false" });
  if (await new Promise((resolve) => (image.onload = image.onerror = ({ type }) => resolve(type === "load")))) {
    loaded.add(address);
    frame.append(image);
  } else {
    failed.set(address, (await troubleWith(address)) ?? "This file cannot be shown.");
    setTimeout(() => failed.delete(address), RETRY_MS);
    markBroken(frame, failed.get(address));
  }
  loading -= 1;
  pump();
}

function markBroken(frame, cause) {
  frame.classList.add("broken");
  frame.title = cause;
  frame.append(icon("broken"));
}
