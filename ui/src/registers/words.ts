import type { ColumnKind, Register, RegisterCell, RegisterRow } from "../bus/protocol.generated";
import { lazy } from "../kit/lazy";
import { counted, type Badge, type Option } from "../kit/words";

export const HOLDS: Option<ColumnKind>[] = [
  { value: "words", label: "Words" },
  { value: "amount", label: "An amount, with a total" },
  { value: "date", label: "A date" },
  { value: "deadline", label: "A deadline, with a reminder" },
];

const DAY = lazy(
  () => new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" }),
);
const NAMES = lazy(() => new Intl.Collator(undefined, { numeric: true }));
const WHOLE = lazy(() => new Intl.NumberFormat());
const POINT = lazy(() => WHOLE().format(0.5).charAt(1));

/** It keeps every digit, which a number of JavaScript's might not. */
export function money(amount: string, currency: string): string {
  const [, sign, whole, decimals = ""] = /^(-?)(\d+)(?:\.(\d+))?$/.exec(amount) ?? [];
  if (!whole) return amount;
  const cents = decimals && POINT() + decimals.padEnd(2, "0");
  return `${sign && "−"}${WHOLE().format(BigInt(whole))}${cents} ${currency}`.trim();
}

export function said({ value, currency }: RegisterCell, holds: ColumnKind): string {
  if (holds === "amount") return money(value, currency);
  const day = holds !== "words" && /^\d{4}-\d\d-\d\d$/.test(value) && Date.parse(value);
  return day ? DAY().format(day) : value;
}

/** As the owner would type it, so that it reads back the same wherever they live. */
export function typed({ value, currency }: RegisterCell, holds: ColumnKind): string {
  const isOpen = holds === "amount" && /\.\d{3}$/.test(value);
  return `${value}${isOpen ? "0" : ""} ${currency}`.trim();
}

/** As a file manager lists them: whatever their case, and `2` before `10`. */
export const byName = (rows: RegisterRow[]) =>
  rows.toSorted((one, other) => NAMES().compare(one.file, other.file));

/** Amounts go by their currency, and then by their size. */
export function compare(one: RegisterCell, other: RegisterCell, holds: ColumnKind): number {
  if (holds !== "amount") return one.value.localeCompare(other.value, undefined, { numeric: true });
  return one.currency.localeCompare(other.currency) || Number(one.value) - Number(other.value) || 0;
}

/** It was not found, or its file has been read differently since the owner corrected it. */
export const isDoubtful = ({ problem }: RegisterCell) => problem !== "";

export const doubtsIn = ({ rows }: Register) =>
  rows.flatMap(({ cells }) => cells).filter(isDoubtful).length;

export function standing({ routine, waiting, looking }: Register): Badge {
  if (routine.proposedIn) return { text: "Proposed", tone: "warn" };
  if (routine.problem) return { text: "Needs you", tone: "warn" };
  if (routine.paused) return { text: "Paused", tone: "plain" };
  if (waiting > 0) return { text: `Reading ${counted(waiting, "file")}`, tone: "accent" };
  return looking ? { text: "Looking", tone: "accent" } : { text: "Up to date", tone: "good" };
}

/** A file by its path within the register's folder. */
export const within = ({ routine }: Register, file: string) =>
  file.slice((routine.folder?.length ?? -1) + 1);
