import type {
  Authority,
  Basis,
  Deliberation,
  FloorStatus,
  Lapse,
  Stance,
  Status,
  Step,
} from "../bus/protocol.generated";
import type { Badge } from "../kit/words";

export const STEPS = ["Question", "Views", "Summary", "Discussion", "Decision", "Check"];

export const WHAT_IT_IS =
  "A committee is a few agents who each give their own view of one question. The chair decides, and someone else checks the decision.";

export const STATUS: Record<Status, Badge> = {
  collecting: { text: "Gathering views", tone: "accent" },
  review: { text: "Awaiting the summary", tone: "accent" },
  deliberating: { text: "In discussion", tone: "accent" },
  executing: { text: "Being carried out", tone: "warn" },
  verifying: { text: "Being checked", tone: "warn" },
  verified: { text: "Passed its check", tone: "good" },
  verification_failed: { text: "Failed its check", tone: "bad" },
  closed: { text: "Closed", tone: "good" },
  cancelled: { text: "Cancelled", tone: "plain" },
};

export const STANCE: Record<Stance, Badge> = {
  support: { text: "Supports", tone: "good" },
  conditional: { text: "Conditional", tone: "warn" },
  oppose: { text: "Opposes", tone: "bad" },
  abstain: { text: "Abstains", tone: "plain" },
};

export const AUTHORITY: Record<Authority, string> = {
  recommend: "advises you",
  decide: "may decide",
  execute: "may carry it out",
};

export const BASIS: Record<Basis, string> = {
  new_evidence: "new evidence",
  contradiction: "a contradiction",
  risk: "a risk",
  dependency: "something it depends on",
  misrepresented: "being misquoted",
};

export const FLOOR_STATUS: Record<FloorStatus, Badge> = {
  pending: { text: "Asks to speak", tone: "warn" },
  granted: { text: "May speak", tone: "accent" },
  used: { text: "Spoke", tone: "plain" },
  denied: { text: "Turned down", tone: "plain" },
  revoked: { text: "Lost its turn", tone: "plain" },
};

/** Completes "Waiting for someone to …". */
export const DEED: Record<Step, string> = {
  respond: "give a view",
  synthesize: "write the summary",
  consider: "answer the summary",
  rule_on_floor: "answer a request to speak",
  reply: "speak",
  decide: "decide",
  execute: "carry it out",
  verify: "check the decision",
  replan: "say what happens next",
  close: "close the committee",
  unblock: "move things on",
};

export const LAPSE: Record<Lapse, string> = {
  deadline: "Overdue",
  no_call: "Did not answer",
  failed: "Could not finish",
  stopped: "Stopped by you",
  removed: "Left the city",
};

export const isOver = (status: Status) => status === "closed" || status === "cancelled";

/** How many of `STEPS` are behind it. */
export function stepsDone(committee: Deliberation): number {
  const { status, decisions, earlierRounds, synthesis, reveal, waiting } = committee;
  if (status === "verified" || committee.closure?.verified) return 6;
  if (decisions.length > earlierRounds.length) return status === "executing" ? 4 : 5;
  if (synthesis) return waiting.some(({ step }) => step === "decide") ? 4 : 3;
  return reveal ? 2 : 1;
}

export function standing({ status, closure }: Deliberation): Badge {
  if (!closure) return STATUS[status];
  return closure.verified
    ? { text: "Closed and checked", tone: "good" }
    : { text: "Closed, failed its check", tone: "warn" };
}

/** How the views divide: among the brief's options, or else by stance. */
export function split({ brief, positions }: Deliberation): string {
  const sides = Object.values(positions).map(({ stance, option }) => {
    if (!brief.options || stance === "abstain") return STANCE[stance].text;
    if (!option) return "No option named";
    return stance === "oppose" ? `${option}, opposing` : option;
  });
  const stances = Object.values(STANCE).map(({ text }) => text);
  return [...new Set([...(brief.options ?? []), ...stances, ...sides])]
    .map((side) => ({ side, count: sides.filter((it) => it === side).length }))
    .filter(({ side, count }) => count > 0 || brief.options?.includes(side))
    .map(({ side, count }) => `${side}: ${count}`)
    .join(" · ");
}
