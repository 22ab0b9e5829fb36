import type {
  HandoffPriority,
  HandoffStatus,
  WikiLink,
  WikiLinkKind,
} from "../bus/protocol.generated";
import type { Badge } from "../kit/words";
import type { View } from "../route";

export const PRIORITY: Record<HandoffPriority, Badge> = {
  routine: { text: "No hurry", tone: "plain" },
  "time-sensitive": { text: "Soon", tone: "accent" },
  blocking: { text: "Urgent", tone: "warn" },
};

export const STATUS: Record<HandoffStatus, Badge> = {
  open: { text: "Waiting", tone: "accent" },
  accepted: { text: "Accepted", tone: "good" },
  tasked: { text: "Made a task", tone: "good" },
  declined: { text: "Declined", tone: "plain" },
  withdrawn: { text: "Withdrawn", tone: "plain" },
};

/** Where each sort of record is shown. A note opens over the page. */
export const VIEW: Partial<Record<WikiLinkKind, View>> = {
  task: "tasks",
  motion: "motions",
  handoff: "handoffs",
  lesson: "lessons",
  guardrail: "lessons",
  amendment: "constitution",
  committee: "committee",
  agent: "agent",
};

/** What a link shows: its label, or else its name. */
export const labelOf = ({ text }: WikiLink) => text.split("|").at(-1)?.trim() || text;

/** A text, cut at the links that the core found in it. */
export function pieces(text: string, links: WikiLink[]): { text: string; link?: WikiLink }[] {
  return text.split(/(\[\[[^[\]\n]+\]\])/).map((text) => ({
    text,
    link: links.find((link) => text === `[[${link.text}]]`),
  }));
}
