// A routine's plan, in words.

import type { RoutinePlan } from "../bus/protocol.generated";
import { capitalised, hour, listed } from "../kit/words";
import { folderName } from "./agents";
import { SEAT, type OpenCity } from "./city";

export function days(every: string): string {
  if (every === "day" || every === "weekday") return `Every ${every}`;
  if (every === "31") return "The last day of each month";
  if (Number(every)) return `Day ${every} of each month`;
  return `Every ${listed(every.split(", ").map(capitalised))}`;
}

/** What the owner calls an agent's `mount/path`. */
export function folderOf(city: OpenCity, agent: string | undefined, folder: string): string {
  const [mount = "", ...within] = folder.split("/");
  return [folderName(city.agent(agent ?? SEAT), mount), ...within].join("/");
}

function when(city: OpenCity, { every, at = "", folder, agents }: RoutinePlan): string {
  if (folder) return `When files arrive in ${folderOf(city, agents?.[0], folder)}`;
  if (every !== "hour") return `${days(every)} at ${hour(`2000-01-01T${at}`)}`;
  return at === ":00" ? "Every hour" : `Every hour at ${Number(at.slice(1))} past`;
}

function deed(city: OpenCity, { kind, agents = [] }: RoutinePlan): string {
  const names = listed(agents.map((agent) => city.nameOf(agent)));
  if (kind === "ask") return `ask ${names || "the chair"}`;
  if (kind === "register") return `have ${names} add them to a register`;
  if (kind === "task") return names ? `give ${names} a task` : "give out a task";
  return `open a committee of ${names}`;
}

export const planned = (city: OpenCity, plan: RoutinePlan) =>
  `${when(city, plan)}, ${deed(city, plan)}`;
