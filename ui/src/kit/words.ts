import { lazy } from "./lazy";

export type Tone = "plain" | "accent" | "good" | "warn" | "bad";
export type Badge = { text: string; tone: Tone };
export type Option<T extends string = string> = {
  value: T;
  label: string;
  hint?: string;
  disabled?: boolean;
};

const LIST = lazy(() => new Intl.ListFormat("en-GB"));
const MOMENT = lazy(
  () => new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" }),
);
const CLOCK = lazy(() => new Intl.DateTimeFormat(undefined, { timeStyle: "short" }));
const LETTERS = lazy(() => new Intl.Segmenter());

export const listed = (items: string[]) => LIST().format(items);
export const listedInParts = (items: string[]) => LIST().formatToParts(items);
export const hour = (time: string) => CLOCK().format(new Date(time));
export const moment = (time: string) => MOMENT().format(new Date(time));
export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;
/** Most names begin with two plain letters, which spares the start the tables of all scripts. */
export const initial = (name: string) =>
  (/^[ -~]{2}/.test(name)
    ? name[0]
    : LETTERS().segment(name).containing(0)?.segment
  )?.toUpperCase();
export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** For an excerpt that is cut from Markdown, whose marks are noise in one line. */
export const plain = (text: string) => text.replace(/\*\*|`/g, "").replace(/\|[-:| ]*/g, " ");

/** The time of day, with its date unless that is today's. */
export function clock(time: string): string {
  const date = new Date(time);
  return (date.toDateString() === new Date().toDateString() ? CLOCK : MOMENT)().format(date);
}

export function duration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} days`;
}

export function fileName(path: string): string {
  return path.split(/[\\/]/).findLast((part) => part) ?? path;
}

export function size(bytes: number): string {
  if (bytes < 2 ** 20) return `${Math.ceil(bytes / 1024)} KB`;
  const [unit, name] = bytes < 2 ** 30 ? [2 ** 20, "MB"] : [2 ** 30, "GB"];
  return `${(bytes / unit).toFixed(1)} ${name}`;
}

/** The shortest end of a path that none of the others has: "Work/Notes" beside "Home/Notes". */
export function nameAmong(path: string, all: string[]): string {
  const end = (of: string, count: number) =>
    of.split(/[\\/]/).filter(Boolean).slice(-count).join("/");
  const others = all.filter((it) => it !== path);
  const isOwn = (count: number) => others.every((it) => end(it, count) !== end(path, count));
  const count = [1, 2, 3, 4].find(isOwn);
  return (count && end(path, count)) || path;
}
