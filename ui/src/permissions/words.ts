import type { Agent, Allowance, Approvals, CageStatus, Grant } from "../bus/protocol.generated";
import type { Option } from "../kit/words";
import { ACP, EXTERNAL, TERMINAL } from "../machine/words";

/** What decides how far an agent can reach. */
export type Leave = Pick<Agent, "runtime" | "approvals" | "caged" | "grants" | "always">;

export const APPROVALS: Option<Approvals>[] = [
  { value: "ask", label: "Ask before every change or command", hint: "You see each one first." },
  {
    value: "free",
    label: "Work freely inside its folders",
    hint: "It asks about the rest.",
  },
  {
    value: "never",
    label: "Never ask",
    hint: "Whatever it asks for is allowed, and it can send what it reads to any website.",
  },
];

export const GRANTS: Option<Grant["type"]>[] = [
  { value: "variable", label: "A variable", hint: "A setting or a token that its tools read." },
  { value: "folder", label: "A cache folder", hint: "It may read and change all of it." },
  { value: "socket", label: "A socket", hint: "It gets the power of whatever listens there." },
  { value: "server", label: "An MCP server", hint: "Tools of your own. They run in its cage." },
];

export const ADDRESSES: Option<Grant["type"]>[] = [
  { value: "host", label: "A website", hint: "It can send there whatever it can read." },
  {
    value: "local",
    label: "Something on this computer or your network",
    hint: "It gets the power of whatever listens there.",
  },
];

export const isAddress = ({ type }: Grant) => ["host", "local", "registries"].includes(type);

const isCaged = (leave: Leave, cage: CageStatus) => leave.caged && cage.kind !== "none";

export const isGated = (leave: Leave, cage: CageStatus) =>
  leave.runtime !== EXTERNAL && isCaged(leave, cage);

export function approvalsOf(leave: Leave, cage: CageStatus): Approvals {
  return leave.approvals ?? (isCaged(leave, cage) ? "free" : "ask");
}

function asking(leave: Leave, cage: CageStatus): string {
  if (leave.runtime.startsWith(TERMINAL))
    return "City Hall cannot make it ask before it changes a file or runs a command.";
  const approvals = approvalsOf(leave, cage);
  if (approvals === "never") return "It changes files and runs commands, and never asks you.";
  const free = isCaged(leave, cage)
    ? "It works in its folders and runs commands without asking you. It asks before it uses other tools."
    : "It works in its folders without asking you, and asks before a command or another tool.";
  return [
    approvals === "free"
      ? free
      : "It reads its folders freely, and asks you before it changes a file or runs a command.",
    leave.always.length > 0 && "It does not ask for what you always allow.",
    leave.runtime.startsWith(ACP) && "City Hall relies on its AI app to ask.",
  ]
    .filter(Boolean)
    .join(" ");
}

function confinement(leave: Leave, cage: CageStatus): string {
  if (!isCaged(leave, cage)) {
    if (cage.kind === "none" && !cage.agreed) {
      return "This computer has no cage to keep it to its folders, so it does not start until you mend that or agree to do without. It would then have your power over all your files.";
    }
    const why =
      cage.kind === "none"
        ? "This computer has no cage to keep it to its folders"
        : "It is out of the cage that keeps agents to their folders";
    return `${why}, so it has your power: a command that it runs can reach any of your files, and send them anywhere.`;
  }
  const internet =
    leave.approvals === "never"
      ? "It reaches any website without asking you."
      : "It asks you before it reaches a website.";
  const granted = !leave.grants.every(isAddress) ? ", apart from what you granted" : "";
  return `It works in a cage, which hides the rest of your home folder from it${granted}. ${internet}`;
}

/** What an agent can do, as paragraphs. */
export function reach(leave: Leave, cage: CageStatus, isPrivate = false): string[] {
  if (isPrivate) {
    if (leave.runtime === EXTERNAL) return ["This city is private, so it cannot join."];
    if (cage.kind === "none")
      return [
        "This city is private and this computer has no cage to keep it to its folders, so it does not start.",
      ];
    return [
      asking(leave, cage),
      "This city is private: a cage keeps it to its folders, and it reaches no website and uses only a model on this computer.",
    ];
  }
  if (leave.runtime === EXTERNAL) {
    return ["City Hall does not start this agent, and cannot limit what it reads or changes."];
  }
  return [
    asking(leave, cage),
    confinement(leave, cage),
    "What it reads goes to its model’s provider.",
  ];
}

/** What an allowance covers, to be followed by its place. */
export const COVERS: Record<Allowance["kind"], string> = {
  read: "Reading in",
  search: "Searching in",
  edit: "Changing files in",
  run: "Running exactly",
  fetch: "Looking at",
  city: "Using",
  other: "Using",
};

/** The button that stops an agent asking. It names what it covers. */
export const ALWAYS: Record<Allowance["kind"] | "host", string> = {
  read: "Always allow this folder",
  search: "Always allow this folder",
  edit: "Always allow this folder",
  run: "Always allow this command",
  fetch: "Always allow this address",
  host: "Always allow this website",
  city: "Always allow this tool",
  other: "Always allow this tool",
};

export function described(grant: Grant): { title: string; detail: string } {
  switch (grant.type) {
    case "variable":
      return { title: "Variable", detail: grant.name };
    case "folder":
      return { title: "Cache folder", detail: grant.path };
    case "socket":
      return { title: "Socket", detail: grant.path };
    case "server":
      return { title: `MCP server ${grant.name}`, detail: grant.command };
    case "host":
      return { title: "Website", detail: grant.host };
    case "local":
      return { title: "Local address", detail: grant.address };
    case "registries":
      return { title: "Package registries", detail: "npm, PyPI, crates.io, Go and their like" };
  }
}
