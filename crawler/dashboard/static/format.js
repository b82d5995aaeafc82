// Numbers, sizes and times in words.

const SIZES = [
  ["TB", 1e12],
  ["GB", 1e9],
  ["MB", 1e6],
];
const TIMES = [
  ["days", 86400],
  ["h", 3600],
  ["min", 60],
];

export const whole = (number) => Math.round(number).toLocaleString("en");
export const compact = (number) => number.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
export const counted = (number, one, many = `${one}s`) => `${whole(number)} ${number === 1 ? one : many}`;
export const sentence = (text) => text[0].toUpperCase() + text.slice(1);
export const day = (iso) => iso?.slice(0, 10) ?? "undated";

export function size(bytes) {
  const [unit, length] = SIZES.find(([, length]) => bytes >= length) ?? ["kB", 1e3];
  return `${compact(bytes / length)} ${unit}`;
}

export function duration(seconds) {
  const [unit, length] = TIMES.find(([, length]) => seconds >= 2 * length) ?? ["s", 1];
  return `${Math.round(seconds / length)} ${unit}`;
}

/** A Unix time, with its day unless that is today. */
export function moment(at, withSeconds = false) {
  const date = new Date(1000 * at);
  const time = date.toLocaleTimeString("en-GB", { timeStyle: withSeconds ? "medium" : "short" });
  if (date.toDateString() === new Date().toDateString()) return time;
  return `${date.toLocaleDateString("en-GB", { day: "numeric", month: "short" })}, ${time}`;
}
