// An error as the owner is told of it.

import type { BusError, Code } from "../bus/protocol.generated";
import { NO_NAMES, type Names } from "./names";
import { folded, followable, plainly } from "./plainly";
import { systemsMeaning } from "./system";
import { capitalised } from "./words";

export type Told = {
  message: string;
  hint: string;
  /** The error's own words, if they say more. */
  details?: string;
};

const INTERNAL = {
  message: "Something went wrong inside City Hall.",
  hint: "Try again. If it happens again, the health check in Settings has the details to report.",
};
/** For an error whose own advice was all for agents. */
const ADVICE: Partial<Record<Code, string>> = {
  not_found: "It may have been removed. Go back, and choose it again.",
  invalid_input: "Correct it, then try again.",
};
const ABOUT_A_FIELD =
  /^`([\w.[\]]+)` (?:was refused[:.] ?(.*)|((?:is (?:missing|out of|too|\d)|stops at|must|cannot be|takes).*))$/s;

/** The field at fault, and what is said of it. */
export function faultOf({ code, message, owner }: BusError) {
  if (owner?.message) return owner.field ? { field: owner.field, said: owner.message } : undefined;
  const isInput = code === "invalid_input" || code === "too_large";
  const [, field, why, rest] = (isInput && ABOUT_A_FIELD.exec(message)) || [];
  if (!field) return;
  return { field, said: rest ? `It ${rest}` : capitalised(why || "It was not accepted.") };
}

function ofField(said: string, label?: string): string {
  if (said.startsWith("It "))
    return `${label ? `“${label}”` : "One of the answers"}${said.slice(2)}`;
  return label ? `Check “${label}”. ${said}` : said;
}

/** `label` is what the form calls the field at fault. */
export function told(error: BusError, names: Names = NO_NAMES, label?: string): Told {
  const { code, message, hint } = error;
  const owner = code === "internal" ? INTERNAL : error.owner;
  const fault = faultOf(error);
  // What a keychain lacks is no file of the owner's.
  const system = code === "no_keychain" ? undefined : systemsMeaning(message);

  const own = fault?.said ?? owner?.message ?? message;
  let happened = plainly(own, names);
  if (system && !happened.includes(system.cause)) {
    happened = `${happened.replace(/\.$/, "")}: ${system.cause}.`;
  }
  const advice = error.owner?.hint ?? system?.advice ?? owner?.hint ?? hint;
  const next = followable(advice);
  const saysMore = own !== message || folded(message) !== message.trim() || next !== hint;
  return {
    message: fault ? ofField(happened, label) : happened,
    hint: plainly(next, names) || (hint && (ADVICE[code] ?? "")),
    details: saysMore ? `${message}\n${hint}`.trim() : undefined,
  };
}

/** For a place with no room for Details. */
export function inOneLine(error: BusError, names?: Names): string {
  const { message, hint } = told(error, names);
  return `${message} ${hint}`.trim();
}
