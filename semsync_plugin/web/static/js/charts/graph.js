// The cameras on a ring, joined by lines as thick as their connections are strong.

import { h, svg } from "../dom.js";
import { counted, roughly } from "../format.js";
import { STATUSES } from "../model.js";
import { cameraLink } from "../router.js";

const WIDTH = 480;
const LISTED = 6; // more connections are folded away
const CROWD = 9; // from this many cameras, their names are spokes
const TANGLE = 60; // of more connections, only the strongest of each camera are drawn
const STRONGEST = 3;

export function graph(cameras, connections) {
  const crowded = cameras.length >= CROWD;
  const height = crowded ? WIDTH : cameras.length === 2 ? 150 : 380;
  const [across, down] = crowded ? [120, 120] : [160, height / 2 - 55];
  const ring = neighbourly(cameras, connections);
  const most = Math.max(...cameras.map((camera) => camera.files), 1);
  const largest = Math.min(26, 300 / cameras.length);
  const places = new Map(
    ring.map((camera, index) => {
      const angle = 2 * Math.PI * (index / ring.length) - (ring.length === 2 ? Math.PI : Math.PI / 2);
      const [x, y] = [WIDTH / 2 + across * Math.cos(angle), height / 2 + down * Math.sin(angle)];
      return [camera.id, { camera, angle, x, y, r: largest * (0.45 + 0.55 * Math.sqrt(camera.files / most)) }];
    }),
  );
  const known = connections.filter(({ a, b }) => places.has(a) && places.has(b));
  const drawn = known.length > TANGLE ? strongest(known) : known;
  const edge = (connection) => {
    const [a, b, share] = [
      places.get(connection.a),
      places.get(connection.b),
      connection.magnitude / (known[0].magnitude || 1),
    ];
    const look = { "stroke-width": Math.min(1, largest / 10) * (1 + 9 * share), "stroke-opacity": 0.25 + 0.55 * share };
    const words = `${a.camera.label} and ${b.camera.label}: magnitude ${connection.magnitude.toFixed(2)}`;
    return svg("line.edge", { x1: a.x, y1: a.y, x2: b.x, y2: b.y, ...look }, svg("title", words));
  };
  const node = (place) => {
    const { camera, x, y, r } = place;
    return svg(
      `a.node${camera.doubted ? ".doubted" : ""}`,
      { href: cameraLink(camera), style: { "--colour": camera.colour } },
      svg("title", `${camera.label}: ${STATUSES[camera.clock_status][0]}`),
      svg("circle", { cx: x, cy: y, r }),
      camera.clock_status === "reference" && svg("text.star", { x, y }, "★"),
      crowded
        ? spoke(place, cameras.length)
        : svg("text", { x, y: y < height / 2 - 1 ? y - r - 9 : y + r + 19 }, clipped(camera.short, 22)),
    );
  };
  const drawing = { viewBox: `0 0 ${WIDTH} ${height}`, role: "group", "aria-label": "Graph of the cameras" };
  return [
    svg("svg.graph", drawing, drawn.toReversed().map(edge), [...places.values()].map(node)),
    h(
      "p.tip",
      "★ is the reference; a hollow camera is in doubt.",
      drawn.length < known.length && ` Each camera's ${STRONGEST} strongest connections are drawn.`,
    ),
    known.length ? table(known, (id) => places.get(id).camera.short) : h("p.tip", "No two cameras share a scene yet."),
  ];
}

/** `connections` come strongest first. */
function strongest(connections) {
  const seen = new Map();
  const rank = (id) => seen.set(id, (seen.get(id) ?? 0) + 1).get(id);
  return connections.filter(({ a, b }) => Math.min(rank(a), rank(b)) <= STRONGEST);
}

function spoke({ camera, angle, x, y, r }, count) {
  const side = Math.cos(angle) < 0 ? -1 : 1; // so that no name is upside down
  const transform = `translate(${x} ${y}) rotate(${(angle * 180) / Math.PI + (side < 0 ? 180 : 0)})`;
  const style = { "text-anchor": side < 0 ? "end" : "start", "font-size": count > 60 ? `${780 / count}px` : "" };
  return svg("text", { x: side * (r + 6), y: 4, transform, style }, clipped(camera.short, 13));
}

function clipped(name, most) {
  const letters = [...name];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : name;
}

/** Each camera is followed by the one most strongly tied to it, so that heavy lines stay short. */
function neighbourly(cameras, connections) {
  const left = new Map(cameras.map((camera) => [camera.id, camera]));
  const ring = [];
  while (left.size) {
    const last = ring.at(-1)?.id;
    const tied = connections.map(({ a, b }) => (a === last ? b : b === last && a)).find((id) => left.has(id));
    ring.push(left.get(tied) ?? left.values().next().value);
    left.delete(ring.at(-1).id);
  }
  return ring;
}

function table(connections, name) {
  const row = ({ a, b, magnitude, matches, spread_s }) =>
    h(
      "tr",
      [`${name(a)} – ${name(b)}`, magnitude.toFixed(2), String(matches), roughly(spread_s)].map((text) =>
        h("td", text),
      ),
    );
  const head = h(
    "tr",
    ["Cameras", "Magnitude", "Matches", "Spread"].map((text) => h("th", text)),
  );
  const all = () => h("table", h("thead", head), h("tbody", connections.map(row)));
  if (connections.length <= LISTED) return all();
  const ontoggle = ({ target }) => target.querySelector("table") ?? target.append(all()); // there may be thousands
  return h("details", { ontoggle }, h("summary", counted(connections.length, "connection")));
}
