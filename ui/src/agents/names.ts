import type { Slug } from "../bus/protocol.generated";
import { Refusal } from "../bus/refusal";
import type { OpenCity } from "../city/city";

export const MAX_NAME_CHARACTERS = 80;

/** Refuses one that is too long, or that the chair or another agent than `own` has. */
export function checkName(city: Pick<OpenCity, "everyone">, typed: string, own?: Slug) {
  const wanted = typed.trim().toLowerCase();
  const other = city.everyone.find((it) => it.slug !== own && it.name.toLowerCase() === wanted);
  if (!other && [...typed.trim()].length <= MAX_NAME_CHARACTERS) return;
  const message = other
    ? `This city already has an agent “${other.name}”.`
    : `A name stops at ${MAX_NAME_CHARACTERS} characters.`;
  throw new Refusal({ code: "invalid_input", message, hint: "Choose another name." });
}
