import type { Letter, LetterHold, LetterState, Road } from "../bus/protocol.generated";
import { capitalised, clock, type Badge } from "../kit/words";

const CITED_WORDS = 80;

export const RELAY =
  "A road to someone else’s computer needs a relay: a letterbox that you both use, where sealed letters wait. It cannot read them.";

const STATES: Record<LetterState, Badge> = {
  queued: { text: "Queued", tone: "warn" },
  delivered: { text: "Delivered", tone: "good" },
  withdrawn: { text: "Withdrawn", tone: "plain" },
  held: { text: "Needs you", tone: "warn" },
  passed: { text: "With the chair", tone: "accent" },
  read: { text: "Read by the chair", tone: "plain" },
  dismissed: { text: "Put away", tone: "plain" },
  answered: { text: "Answered", tone: "good" },
};

export const HOLDS: Record<LetterHold, string> = {
  untrusted: "Your chair does not see it until you pass it on.",
  private:
    "It comes from a private city. If you pass it on, this city’s chair and its provider read it.",
  hops: "The two chairs have been writing back and forth, so this one waits for you.",
  rate: "Many letters have come on this road in the last hour, so this one waits for you.",
};

export function badge({ state, posted }: Letter, ownerChairs: boolean): Badge {
  if (state === "queued" && posted) return { text: "Queued at the relay", tone: "plain" };
  return STATES[state === "passed" && ownerChairs ? "held" : state];
}

/** `own` is the name of the other city, if that is the owner's too. */
export function writer({ incoming, author }: Letter, own?: string): string {
  if (incoming && own) return author === "owner" ? `You, from ${own}` : `The chair of ${own}`;
  if (incoming) return author === "owner" ? "Their owner" : "Their chair";
  return author === "owner" ? "You" : "Your chair";
}

/** The address of the other city. */
export const farEnd = ({ incoming, from, to }: Letter) => (incoming ? from : to);

export const lastHeard = ({ lastHeard }: Road) =>
  lastHeard ? `Last heard ${clock(lastHeard)}` : "Not heard from yet";

/** A letter's first words, in quotation marks. */
export function quotation({ text }: Letter): string {
  const words = text.replace(/["“”]/g, "").split(/\s+/);
  return `"${words.slice(0, CITED_WORDS).join(" ")}${words.length > CITED_WORDS ? " …" : ""}"`;
}

/** As a committee's evidence cites it. */
export const citation = (letter: Letter) => `${letter.id} ${quotation(letter)}`;

/** The relay knows "Ana Ruiz" only as `ana-ruiz`. */
export const personName = (slug: string) => slug.split("-").map(capitalised).join(" ");

/** Letters come oldest first. The thread that was added to last comes first. */
export function threads(letters: Letter[]): Letter[][] {
  const all = new Map<string, Letter[]>();
  for (const letter of letters) {
    const thread = all.get(letter.thread) ?? [];
    all.delete(letter.thread);
    all.set(letter.thread, [...thread, letter]);
  }
  return [...all.values()].reverse();
}
