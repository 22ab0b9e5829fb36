import type { AgentStatus, Kind, Presence, Slug, ToolKind, Turn } from "../bus/protocol.generated";
import { clock, nameAmong, type Badge, type Option } from "../kit/words";
import { EXTERNAL } from "../machine/words";
import { SEAT, type OpenCity } from "./city";

export const KINDS: Option<Kind>[] = [
  { value: "knowledge", label: "Works with documents", hint: "Reads, researches and writes." },
  { value: "code", label: "Works on software", hint: "Changes code, and runs its tests." },
  { value: "coordinator", label: "Keeps track of plans", hint: "Follows up dates and loose ends." },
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

export function presence(agent: AgentStatus, cannotStart = false): Badge {
  if (cannotStart && agent.presence === "asleep") return { text: "not set up", tone: "plain" };
  const ownerChairs = agent.slug === SEAT && agent.runtime === EXTERNAL;
  return ownerChairs ? { text: "you", tone: "plain" } : PRESENCE[agent.presence];
}

export const notReady = (city: OpenCity, { runtime }: AgentStatus) =>
  `It cannot answer yet: ${city.runtimeName(runtime)}, which it thinks with, is not ready on this computer.`;

/** Of an agent that joins from outside, City Hall says nothing either way. */
export const isUncaged = ({ caged, runtime }: AgentStatus) => !caged && runtime !== EXTERNAL;

/** Completes "The agent is …". */
export function doing(agent: AgentStatus, turn: Turn): string {
  if (agent.presence === "needs_you") return "asking your permission";
  if (turn.silentSince) return `stalled, silent since ${clock(turn.silentSince)}`;
  return turn.doing ? DOING[turn.doing] : "thinking";
}

/** Completes "The agent is …" for one that cannot start a turn now. */
export function heldUp({ presence, limitedUntil, trouble }: AgentStatus): string | undefined {
  if (presence === "paused") return "paused with the city";
  if (presence === "queued") return "waiting for a place";
  if (presence !== "limited" || !limitedUntil) return;
  const until = clock(limitedUntil);
  if (trouble?.code === "offline")
    return `out of reach of its provider, and tries again at ${until}`;
  if (trouble?.code === "overloaded") return `waiting for a busy provider until ${until}`;
  return `at its provider’s limit until ${until}`;
}

/** What the owner calls the folder that an agent knows as `mount`. */
export function folderName(agent: AgentStatus | undefined, mount: string): string {
  const mounts = agent?.mounts ?? [];
  const target = mounts.find(({ name }) => name === mount)?.target ?? mount;
  return nameAmong(
    target,
    mounts.map((it) => it.target),
  );
}

/** The chair may cite what an agent found, so a file need not be in its author's folders. */
export function holderOf(reference: string, author: AgentStatus, everyone: AgentStatus[]) {
  const mount = reference.split(/[/:]/)[0];
  const holds = ({ mounts }: AgentStatus) => mounts.some(({ name }) => name === mount);
  return ([author, ...everyone].find(holds) ?? author).slug;
}

/** Whom a memory is for. */
export const reachOf = (city: OpenCity, agent: Slug | null) =>
  agent ? `For ${city.nameOf(agent)} alone` : "For the whole city";
