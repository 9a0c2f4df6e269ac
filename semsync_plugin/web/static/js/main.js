// Loads what the address names, and draws it again whenever the catalog changes.
//
// A view is a function of (data, route) that returns { title, content }, and perhaps `files` for the viewer to step
// through, their `albums`, and `update(data)` if it can take new data in place.

import { poll, request } from "./api.js";
import { afterEachDecision } from "./decide.js";
import { hideToast } from "./dialogs.js";
import { fill, h, keepingFocus } from "./dom.js";
import { mountHeader, setSearch } from "./header.js";
import { collection, eventModel } from "./model.js";
import { stopPairing } from "./pairing.js";
import { empty } from "./parts.js";
import { current } from "./router.js";
import { view } from "./viewer.js";
import { eventPage } from "./views/event.js";
import { eventsPage } from "./views/events.js";
import { searchPage, searchProblem } from "./views/search.js";

const main = document.querySelector("main");
const offline = document.querySelector(".offline");
const scrolled = new Map(); // by view
let held = {}; // the last answer: { address, tag, data }
let drawn = {}; // { view, data, page }
let turn = 0;

function plan({ parts: [kind, id], parameters }) {
  if (kind === "event") return { address: `events/${Number(id)}`, model: eventModel, draw: eventPage };
  if (kind === "search") return { address: `search?${parameters}`, model: collection, draw: searchPage };
  return { address: "events", model: (data) => data, draw: eventsPage };
}

async function show(stale) {
  const [route, mine] = [current(), ++turn];
  const { address, model, draw } = plan(route);
  if (stale) held.stale = true;
  try {
    if (held.stale || held.address !== address) {
      main.ariaBusy = route.view !== drawn.view;
      const response = await request(`api/${address}`);
      const tag = response.headers.get("ETag");
      const data = held.address === address && held.tag === tag ? held.data : model(await response.json());
      if (mine !== turn) return;
      held = { address, tag, data };
    }
    if (route.view !== drawn.view || held.data !== drawn.data) present(route, held.data, draw);
  } catch (error) {
    if (mine !== turn) return;
    if (error.status === undefined) reportError(error);
    if (error.status !== 0 || route.view !== drawn.view) present(route, null, () => problem(error, route));
  }
  main.ariaBusy = false;
  // A decision may take the open file out of its album.
  const listed = drawn.page.files?.some((file) => file.id === route.file);
  view(route.file, (listed ? drawn.page.files : drawn.data?.files) ?? [], drawn.page.albums);
}

function present(route, data, draw) {
  const moved = route.view !== drawn.view;
  if (!moved && data && drawn.page.update) {
    keepingFocus(() => drawn.page.update(data));
    drawn.data = data;
    return;
  }
  const page = draw(data, route);
  if (moved) scrolled.set(drawn.view, scrollY);
  if (moved) hideToast("failed");
  if (!route.parts.length) stopPairing();
  const top = moved ? (scrolled.get(route.view) ?? 0) : scrollY;
  keepingFocus(() => fill(main, page.content));
  scrollTo(0, top);
  document.title = `${page.title} – Semsync`;
  setSearch(moved ? (route.parameters.get("q") ?? "") : null, data?.summary?.event);
  if (moved && !document.activeElement.matches("input")) (page.focus ?? main).focus({ preventScroll: true });
  drawn = { view: route.view, data, page };
}

function problem(error, route) {
  if (route.parts[0] === "search" && error.status === 400) return searchProblem(error);
  const home = h("a.button", { href: "#/" }, "All events");
  return { title: "Not shown", content: empty("This cannot be shown", h("p", error.message), home) };
}

history.scrollRestoration = "manual";
mountHeader();
afterEachDecision(() => show(true));
addEventListener("hashchange", () => show(false));
poll(
  () => show(true),
  (trouble) => {
    if (trouble !== offline.textContent) offline.textContent = trouble;
  },
);
