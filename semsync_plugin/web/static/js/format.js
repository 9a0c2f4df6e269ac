// Times are wall-clock seconds: read as UTC they give the event's local time, whatever the browser's zone.

export const MINUTE = 60;
export const HOUR = 3600;
export const DAY = 86400;
export const YEAR = 365.25 * DAY;

const UNITS = [
  [YEAR, "year"],
  [DAY, "day"],
  [HOUR, "h"],
  [MINUTE, "min"],
  [1, "s"],
];

function formatter(options) {
  const format = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...options });
  const text = (wall_s) => format.format(wall_s * 1000).replace(",", "");
  return Object.assign(text, { range: (a_s, b_s) => format.formatRange(a_s * 1000, Math.max(a_s, b_s) * 1000) });
}

export const date = formatter({ day: "numeric", month: "short", year: "numeric" });
export const longDate = formatter({ weekday: "long", day: "numeric", month: "long", year: "numeric" });
export const weekday = formatter({ weekday: "short", day: "numeric", month: "short" });
export const month = formatter({ month: "short", year: "numeric" });
export const minutes = formatter({ hour: "2-digit", minute: "2-digit" });
export const seconds = formatter({ hour: "2-digit", minute: "2-digit", second: "2-digit" });
export const moment = (wall_s) => `${date(wall_s)}, ${seconds(wall_s)}`;

/** The wall clock of an ISO 8601 time, without its zone. */
export function wall(iso) {
  return Date.parse(`${iso.slice(0, 19)}Z`) / 1000;
}

export function hours(start_s, end_s) {
  const [start, end] = [minutes(start_s), minutes(end_s)];
  if (end_s - start_s >= DAY) return `${start} to ${weekday(end_s)} ${end}`;
  return start === end ? start : `${start}–${end}`;
}

export function zone(ahead_s) {
  return `UTC${ahead_s < 0 ? "−" : "+"}${minutes(Math.abs(ahead_s))}`;
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A length of time, roughly: "26 years", "9 h". */
export function roughly(length_s) {
  const size_s = Math.abs(length_s);
  const [unit_s, name] = UNITS.find(([each_s]) => size_s >= 2 * each_s || size_s === each_s) ?? UNITS.at(-1);
  const count = Math.round(size_s / unit_s);
  return unit_s >= DAY ? counted(count, name) : `${count} ${name}`;
}

export function playtime(length_s) {
  const whole = Math.max(1, Math.round(length_s));
  return `${Math.floor(whole / MINUTE)}:${String(whole % MINUTE).padStart(2, "0")}`;
}

/** A value as one word of a query. */
export function quoted(value) {
  if (/^[\p{L}\p{N}_.-]+$/u.test(value)) return value;
  return /[“”„«»]/.test(value) ? `'${value}'` : `"${value.replaceAll('"', '""')}"`;
}
