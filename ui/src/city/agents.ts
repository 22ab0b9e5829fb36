import type {
  AgentStatus,
  Kind,
  Presence,
  RuntimeStatus,
  ToolKind,
  Turn,
} from "../bus/protocol.generated";
import { clock, type Badge, type Option } from "../kit/words";
import { EXTERNAL, likeliest } from "../machine/words";
import { SEAT } from "./city";

export const KINDS: Option<Kind>[] = [
  { value: "knowledge", label: "Knowledge", hint: "Reads, researches and writes documents." },
  { value: "code", label: "Code", hint: "Works on software, and runs its tests." },
  { value: "coordinator", label: "Coordinator", hint: "Keeps track of plans and loose ends." },
];

const PRESENCE: Record<Presence, Badge> = {
  asleep: { text: "asleep", tone: "plain" },
  queued: { text: "queued", tone: "plain" },
  working: { text: "working", tone: "accent" },
  stalled: { text: "stalled", tone: "warn" },
  limited: { text: "limited", tone: "warn" },
  paused: { text: "paused", tone: "plain" },
  needs_you: { text: "needs you", tone: "warn" },
  trouble: { text: "in trouble", tone: "bad" },
  external: { text: "outside", tone: "plain" },
};

const DOING: Record<ToolKind, string> = {
  read: "reading",
  search: "searching",
  edit: "changing a file",
  run: "running a command",
  fetch: "looking on the web",
  city: "working with the city",
  other: "using a tool",
};

export function presence(agent: AgentStatus): Badge {
  const ownerChairs = agent.slug === SEAT && agent.runtime === EXTERNAL;
  return ownerChairs ? { text: "you", tone: "plain" } : PRESENCE[agent.presence];
}

/** Completes "The agent is …". */
export function doing(agent: AgentStatus, turn: Turn): string {
  if (agent.presence === "needs_you") return "asking your permission";
  if (turn.silentSince) return `stalled, silent since ${clock(turn.silentSince)}`;
  return turn.doing ? DOING[turn.doing] : "thinking";
}

/** Completes "The agent is …" for one that cannot start a turn now. */
export function heldUp({ presence, limitedUntil }: AgentStatus): string | undefined {
  if (presence === "paused") return "paused with the city";
  if (presence === "queued") return "waiting for a place";
  if (presence === "limited" && limitedUntil)
    return `at its provider’s limit until ${clock(limitedUntil)}`;
}

export const cannotWork = ({ readiness }: RuntimeStatus) =>
  readiness !== "ready" && readiness !== "unchecked";

/** The chair's runtime if it works, else the likeliest, else one that can be installed here. */
export function runtimeToOffer(runtimes: RuntimeStatus[], ofChair?: string): string {
  const chair = runtimes.find(({ runtime }) => runtime === ofChair);
  if (chair && !cannotWork(chair)) return chair.runtime;
  const likely = likeliest(runtimes);
  return likely === EXTERNAL ? ((chair ?? runtimes[0])?.runtime ?? likely) : likely;
}

/** What the owner calls the folder that an agent knows as `mount`. */
export function folderName(agent: AgentStatus | undefined, mount: string): string {
  return fileName(agent?.mounts.find(({ name }) => name === mount)?.target ?? mount);
}

export function fileName(path: string): string {
  return path.split(/[\\/]/).findLast((part) => part) ?? path;
}
