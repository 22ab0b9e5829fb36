import type {
  Actor,
  Ballot,
  Motion,
  MotionRole,
  MotionStatus,
  MotionTally,
  SpeechStance,
} from "../bus/protocol.generated";
import type { Badge } from "../kit/words";

export const STATUS: Record<MotionStatus, Badge> = {
  open: { text: "Being argued", tone: "accent" },
  adopted: { text: "Adopted", tone: "good" },
  rejected: { text: "Rejected", tone: "plain" },
};

export const STANCE: Record<SpeechStance, Badge> = {
  propose: { text: "Proposes", tone: "accent" },
  support: { text: "Supports", tone: "good" },
  oppose: { text: "Opposes", tone: "warn" },
  question: { text: "Asks", tone: "plain" },
};

export const BALLOT: Record<Ballot, Badge> = {
  for: { text: "For", tone: "good" },
  against: { text: "Against", tone: "warn" },
  abstain: { text: "Abstains", tone: "plain" },
};

export const tallied = (tally: MotionTally) =>
  `${tally.for} for · ${tally.against} against · ${tally.abstain} abstaining`;

export const roleIn = (motion: Motion, role: string) =>
  motion.participants.find((it) => it.role === role);

/** The roles that must act now. */
export const awaited = (motion: Motion): MotionRole[] =>
  motion.waiting.slice(0, motion.voting ? undefined : 1).flatMap((it) => roleIn(motion, it) ?? []);

/** A role that nobody has taken falls to the raiser. */
export const askedFor = (motion: Motion, role: MotionRole): Actor => role.voice ?? motion.raisedBy;
