import type { AgentStatus, Audit, Fault, Overview, SecretsStatus } from "../bus/protocol.generated";
import { isUncaged } from "../city/agents";
import { counted } from "../kit/words";
import type { Machine } from "../machine/machine.svelte";

/** A warning holds up no agent. A fault does. */
export type Finding = {
  verdict: "fine" | "warning" | "fault";
  title: string;
  detail?: string;
  /** The system's own words, for whoever wants them. */
  cause?: string;
  /** The agent on whose page it is mended. */
  agent?: AgentStatus;
  /** Whether it is settled in the city's settings. */
  isSetback?: boolean;
};

type Trouble = { message: string; hint: string };
const said = ({ message, hint }: Trouble) => `${message} ${hint}`;

export function findings(city: Overview, machine: Machine, secrets: SecretsStatus, audit: Audit) {
  const ofAgents = [city.seat, ...city.agents].flatMap((agent) => ofAgent(agent, city, machine));
  const cage = ofCage(city);
  if (![...ofAgents, cage].some(({ verdict }) => verdict === "fault")) {
    ofAgents.unshift({ verdict: "fine", title: "Nothing holds up this city’s agents" });
  }
  return [...ofAgents, ...ofRecords(city, audit), cage, ofSecrets(secrets)];
}

function ofAgent(agent: AgentStatus, { cage }: Overview, machine: Machine): Finding[] {
  const found: Finding[] = [];
  const add = (verdict: Finding["verdict"], title: string, detail: string) =>
    found.push({ verdict, title, detail, agent });

  const unready = machine.named(agent.runtime)?.problem;
  if (unready) add("fault", `${agent.name} cannot start`, said(unready));
  else if (agent.trouble) add("fault", `${agent.name} could not finish`, said(agent.trouble));
  for (const { target } of agent.mounts.filter(({ missing }) => missing)) {
    add("fault", `A folder of ${agent.name} is missing`, `${target} is not there.`);
  }
  if (isUncaged(agent) && cage?.kind !== "none") {
    add("warning", `${agent.name} is out of the cage`, "It can do all that you can.");
  }
  return found;
}

const located = ({ path, line, message }: Fault) =>
  `${path}${line === null ? "" : `, line ${line}`}: ${message}`;

function ofRecords(city: Overview, audit: Audit): Finding[] {
  const faults = [...audit.faults, ...city.faults].map(located);
  if (faults.length === 0) {
    const detail = `Checked the list of agents, and ${counted(audit.events, "recorded step")}.`;
    return [{ verdict: "fine", title: "The city’s records are whole", detail }];
  }
  const setbacks = [...audit.setbacks, ...city.setbacks].map(({ fault }) => located(fault));
  return [...new Set(faults)].map((fault) =>
    setbacks.includes(fault)
      ? { verdict: "fault", title: "The city’s records need you", detail: fault, isSetback: true }
      : {
          verdict: "fault",
          title: "A file cannot be trusted",
          detail: `${fault}\nIt is left as it is. Mend it, or put back a copy from a backup.`,
        },
  );
}

function ofCage({ cage }: Overview): Finding {
  if (cage && cage.kind !== "none") return { verdict: "fine", title: "The cage works" };
  return {
    verdict: cage?.agreed ? "warning" : "fault",
    title: "There is no cage",
    detail: cage?.agreed
      ? "Agents have your power over this computer."
      : "No agent starts until you mend it or agree to do without, at the top of this page.",
    cause: cage?.problem ? said(cage.problem) : undefined,
  };
}

function ofSecrets({ store, problem }: SecretsStatus): Finding {
  if (problem) {
    return {
      verdict: "warning",
      title: "There is nowhere safe to keep secrets",
      detail: "This matters only if you give City Hall an API key or another secret.",
      cause: said(problem),
    };
  }
  return store === "keychain"
    ? { verdict: "fine", title: "Secrets go in your computer’s keychain" }
    : { verdict: "warning", title: "Secrets go unencrypted in a file that only you can read" };
}
