// A committee as the square shows it. A summary holds no position, so none can leak from here.

import type { Slug, Step, Summary } from "../bus/protocol.generated";
import { STATUS } from "../committee/words";
import type { Tone } from "../kit/words";

export type Play = {
  committee: Summary;
  phase: string;
  tone: Tone;
  /** Who stands at the table. */
  members: { agent: Slug; away: boolean; speaking: boolean }[];
  /** Whose views lie sealed on it. */
  sealed: Slug[];
  chairSpeaks: boolean;
  /** Who has work to do for it at home. */
  errands: Slug[];
};

/** More members than this would not fit around the table. */
export const MAX_SEATS = 11;
const AT_HOME: Step[] = ["respond", "execute", "verify"];
const CHAIRING: Step[] = ["synthesize", "rule_on_floor", "decide", "replan", "close"];

export function play(committee: Summary): Play {
  const { status, participants, waiting, needsOwner } = committee;
  const owes = (agent: Slug, step: Step) =>
    waiting.some((duty) => duty.actor === agent && duty.step === step);

  const errands = waiting.filter(({ step }) => AT_HOME.includes(step)).map(({ actor }) => actor);
  const collecting = status === "collecting";
  const sealed = collecting ? participants.filter((agent) => !owes(agent, "respond")) : [];
  const { text, tone } = STATUS[status];
  return {
    committee,
    phase: collecting ? `${sealed.length} of ${participants.length} sealed` : text.toLowerCase(),
    tone: needsOwner ? "warn" : tone === "warn" ? "accent" : tone,
    members: participants.map((agent) => ({
      agent,
      away: errands.includes(agent),
      speaking: owes(agent, "reply"),
    })),
    chairSpeaks: waiting.some(({ step }) => CHAIRING.includes(step)),
    sealed,
    errands,
  };
}

/** The square has room for one: the newest that needs the owner, or else the newest. */
export function staged(committees: Summary[]): Play | undefined {
  const committee = committees.find(({ needsOwner }) => needsOwner) ?? committees[0];
  return committee && play(committee);
}
