// The address says what is shown: #/event/3/timeline?album=7&file=120. `file` opens the viewer over any view.

export function current() {
  const [, path, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  const parameters = new URLSearchParams(query);
  const file = Number(parameters.get("file")) || null;
  parameters.delete("file");
  const view = `${path}?${parameters}`.replace(/&n=\d+/, ""); // more results are the same view, at the same place
  return { parts: path.split("/").filter(Boolean), parameters, file, view };
}

export function link(parts, parameters = {}) {
  const query = String(new URLSearchParams(parameters));
  return `#/${parts.join("/")}${query && "?"}${query}`;
}

export const eventLink = (id, ...parts) => link(["event", id, ...parts]);
export const cameraLink = (camera) => eventLink(camera.event_id, "camera", camera.id);
export const searchLink = (q) => link(["search"], { q });

/** Opening the viewer is one step of the history, so that Back closes it; moving within it is none. */
export function showFile(id) {
  const { parts, parameters, file } = current();
  parameters.set("file", id);
  if (file) history.replaceState(history.state, "", link(parts, parameters));
  else history.pushState({ viewer: true }, "", link(parts, parameters));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function hideFile() {
  const { parts, parameters, file } = current();
  if (file && history.state?.viewer) history.back();
  else if (file) location.replace(link(parts, parameters));
}
