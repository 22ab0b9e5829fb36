import type {
  AgentStatus,
  Kind,
  Presence,
  Runtime,
  RuntimeStatus,
  ToolKind,
  Turn,
} from "../bus/protocol.generated";
import { EXTERNAL, SEAT } from "../city/city";
import type { Badge, Option } from "../kit/words";

export const KINDS: Option<Kind>[] = [
  { value: "knowledge", label: "Knowledge", hint: "Reads, researches and writes documents." },
  { value: "code", label: "Code", hint: "Works on software, and runs its tests." },
  { value: "coordinator", label: "Coordinator", hint: "Keeps track of plans and loose ends." },
];

const PRESENCE: Record<Presence, Badge> = {
  asleep: { text: "asleep", tone: "plain" },
  working: { text: "working", tone: "accent" },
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
  return turn.doing ? DOING[turn.doing] : "thinking";
}

export function firstInstalled(runtimes: RuntimeStatus[] = []): Runtime {
  return runtimes.find(({ path }) => path)?.runtime ?? EXTERNAL;
}

export function fileName(path: string): string {
  return path.split(/[\\/]/).findLast((part) => part) ?? path;
}
