import type { AgentTrouble, BusError, Concern, Health } from "../bus/protocol.generated";
import { folded, plainly } from "../kit/plainly";
import { inOneLine, told } from "../kit/told";
import { counted } from "../kit/words";

type Words = {
  title: string;
  detail?: string;
  /** The system's own words, for whoever wants them. */
  cause?: string;
  /** The agent on whose page it is mended. */
  agent?: { slug: string; name: string };
  /** Whether it is settled in the city's settings. */
  isSetback?: boolean;
};

/** A warning holds up no agent. A fault does. */
export type Finding = Words & { verdict: "fine" | "warning" | "fault" };

const said = ({ message, hint }: BusError) => `${message} ${hint}`;
const explained = (error: BusError) => ({ detail: inOneLine(error), cause: told(error).details });

/** The core's health check in the window's words: what is wrong, and then what is fine. */
export function findings(health: Health): Finding[] {
  const { faults, warnings, cage, secrets, models, events } = health;
  const judged = (verdict: Finding["verdict"], all: Concern[]) =>
    all.map((concern) => ({ verdict, ...inWords(concern, health) }));
  const found = [...judged("fault", faults), ...judged("warning", warnings)];
  const lacks = (...types: Concern["type"][]) =>
    !faults.some(({ type }) => type === "city" || types.includes(type));
  const fine = (title: string, detail?: string) => found.push({ verdict: "fine", title, detail });

  if (secrets.store === "file" && !secrets.problem) {
    const title = "Secrets go unencrypted in a file that only you can read";
    found.push({ verdict: "warning", title });
  }
  if (lacks("agent", "noCage")) fine("Nothing holds up this city’s agents");
  if (lacks("file")) {
    const detail = `Checked the list of agents, and ${counted(events, "recorded step")}.`;
    fine("The city’s records are whole", detail);
  }
  if (cage.kind !== "none" && !faults.some(({ type }) => type === "cageLacks")) {
    fine("The cage works", `Tried ${counted(health.cageNeeds.length, "thing")} that agents need.`);
  }
  if (secrets.store === "keychain" && !secrets.problem) {
    fine("Secrets go in your computer’s keychain");
  }
  if (models.scans && models.meanings) fine("Scans are read, and searches heed meaning");
  else {
    const title = models.scans ? "Searches go by words alone" : "Scans and photos are not read";
    const detail = "A model is missing. “Reading documents”, above, says how to get it.";
    found.push({ verdict: "warning", title, detail });
  }
  return found;
}

function inWords(concern: Concern, { cage }: Health): Words {
  switch (concern.type) {
    case "noCage":
      return {
        title: "There is no cage",
        detail: cage.agreed
          ? "Agents have your power over this computer."
          : "No agent starts until you mend it or agree to do without, under “The cage”, above.",
        cause: cage.problem ? said(cage.problem) : undefined,
      };
    case "cageLacks":
      return {
        title: `In the cage, an agent cannot ${concern.need.need}`,
        detail: "Some agents may fail. Please report this, with the details.",
        cause: `${concern.need.failure}\nThe rule: ${concern.need.rule}`,
      };
    case "translocated":
      return {
        title: "City Hall runs from a temporary copy",
        detail:
          "Move it to Applications and open it from there, or its shortcuts will stop working.",
      };
    case "noSecretStore":
      return {
        title: "There is nowhere safe to keep secrets",
        detail: "This matters only if you give City Hall an API key or another secret.",
        cause: said(concern.problem),
      };
    case "city":
      return { title: "The city could not be checked", ...explained(concern.problem) };
    case "agent":
      return { ...ofAgent(concern.name, concern.trouble), agent: concern };
    case "unstampedCard":
      return {
        title: `The file that holds the strengths of ${concern.citizen} has no fingerprint`,
        detail: "An edit that is made to it elsewhere will not be pointed out to you.",
      };
    case "file": {
      const { path, line, message } = concern.fault;
      const fault = `${path}${line === null ? "" : `, line ${line}`}: ${plainly(message)}`;
      const cause = folded(message) === message ? undefined : message;
      return concern.setback
        ? { title: "The city’s records need you", detail: fault, cause, isSetback: true }
        : {
            title: "A file cannot be trusted",
            detail: `${fault}\nIt is left as it is. Mend it, or put back a copy from a backup.`,
            cause,
          };
    }
  }
}

function ofAgent(name: string, trouble: AgentTrouble): Words {
  switch (trouble.type) {
    case "cannotStart":
      return { title: `${name} cannot start`, ...explained(trouble.problem) };
    case "lastTurnFailed":
      return { title: `${name} could not finish`, ...explained(trouble.problem) };
    case "missingMount":
      return { title: `A folder of ${name} is missing`, detail: `${trouble.target} is not there.` };
    case "uncaged":
      return { title: `${name} is out of the cage`, detail: "It can do all that you can." };
  }
}
