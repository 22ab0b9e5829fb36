import type { BusError, Code, OwnerWording } from "./protocol.generated";

/** A `BusError` that can be thrown. */
export class Refusal extends Error implements BusError {
  readonly code: Code;
  readonly hint: string;
  readonly owner?: OwnerWording;

  constructor({ code, message, hint, owner }: BusError) {
    super(message);
    this.code = code;
    this.hint = hint;
    this.owner = owner;
  }
}

/** Whatever was thrown, in the shape that the screens show. */
export function asBusError(thrown: unknown): BusError {
  if (typeof thrown === "object" && thrown !== null && "hint" in thrown) return thrown as BusError;
  return {
    code: "internal",
    message: thrown instanceof Error ? thrown.message : String(thrown),
    hint: "Try again. If it keeps happening, close City Hall and open it again.",
  };
}
