// The server's rows as linked objects.

import { MINUTE, date, moment, wall } from "./format.js";

const COLOURS = 8; // --camera-0 and on, in base.css

export const STATUSES = {
  reference: ["Reference", "The clock that the others are set to."],
  trusted: ["Trusted", "GPS or a phone's network time vouches for it, so it is left as it is."],
  synced: ["Synced", "Corrected from what the pictures show, to within 10 minutes at worst."],
  likely: ["Likely", "A guess. It orders the albums, but is written to no sidecar or copy until you confirm it."],
  manual: ["Set by you", "It follows your decision, which outranks every estimate."],
  unsynced: ["Unsynced", "There is too little evidence, so its times are left as recorded."],
};

export const fileName = (file) => file.path.slice(file.path.lastIndexOf("/") + 1);

export function hasHour({ time_s, placed_by, precision_s }) {
  return time_s !== null && placed_by !== "day" && !(placed_by === "clock" && precision_s > MINUTE);
}

export function when(file) {
  if (file.time_s === null) return "No time";
  return hasHour(file) ? moment(file.time_s) : `${date(file.time_s)}, day only`;
}

export function records(columns, rows) {
  return rows.map((row) => {
    const record = {};
    columns.forEach((name, index) => (record[name] = row[index]));
    return record;
  });
}

/** Gives each file its `camera`, and each camera its `shots`, a `colour` and a `short` name. */
export function collection(data) {
  const cameras = new Map(data.cameras.map((camera) => [camera.id, camera]));
  const counts = new Map();
  for (const camera of data.cameras.toSorted((a, b) => a.id - b.id)) {
    const earlier = counts.get(camera.event_id) ?? 0; // so that a later upload changes no colour
    counts.set(camera.event_id, earlier + 1);
    const sibling = (other) =>
      other !== camera && other.event_id === camera.event_id && other.contributor === camera.contributor;
    const short = camera.contributor && !data.cameras.some(sibling) ? camera.contributor : camera.label;
    Object.assign(camera, { short, colour: `var(--camera-${earlier % COLOURS})`, shots: [] });
  }
  // A run may have committed between two of the server's reads. The next poll mends that.
  const files = records(data.columns, data.files).filter((file) => cameras.has(file.gallery));
  for (const file of files) {
    file.camera = cameras.get(file.gallery);
    file.camera.shots.push(file);
  }
  return { ...data, files, byId: new Map(files.map((file) => [file.id, file])) };
}

/** Also gives each album its `shots`. */
export function eventModel(data) {
  const event = collection(data);
  const albums = new Map(data.albums.map((album) => [album.id, Object.assign(album, { shots: [] })]));
  for (const file of event.files) albums.get(file.subevent)?.shots.push(file);
  for (const album of data.albums) {
    // A default name starts with the date and time, which the page shows beside it.
    const title = album.name.replace(/^\d{4}-\d\d-\d\d \d\d\.\d\d (\w+day \w+)( \d\d)?$/, "$1");
    Object.assign(album, { title, start_s: wall(album.start), end_s: wall(album.end) });
  }
  const leading = (camera) => (camera.clock_status === "reference" ? 0 : 1);
  return {
    ...event,
    id: data.summary.id,
    cameras: data.cameras.toSorted((a, b) => leading(a) - leading(b)),
    albums: data.albums.filter((album) => album.shots.length),
    loose: event.files.filter((file) => !albums.has(file.subevent)),
  };
}

/** The file in the middle, and a still picture if there is one. */
export function cover(files) {
  const stills = files.filter((file) => file.kind !== "video");
  const choice = stills.length ? stills : files;
  return choice[Math.floor(choice.length / 2)];
}
