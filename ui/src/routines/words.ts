import type { RoutineKind, RoutinePlan, RoutineRun } from "../bus/protocol.generated";
import type { OpenCity } from "../city/city";
import { capitalised, listed, type Option } from "../kit/words";

const WEEK = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

export const USUAL_DAYS = ["day", "weekday", ...WEEK, "1", "15", "31"];

export const KINDS: Option<RoutineKind>[] = [
  { value: "ask", label: "Ask a question", hint: "The answer waits for you." },
  { value: "task", label: "Open a task", hint: "The best agent does it." },
  { value: "committee", label: "Open a committee", hint: "Several decide together." },
];

export function days(every: string): string {
  if (every === "day" || every === "weekday") return `Every ${every}`;
  if (every === "31") return "The last day of each month";
  if (Number(every)) return `Day ${every} of each month`;
  return `Every ${listed(every.split(", ").map(capitalised))}`;
}

export function deed(city: OpenCity, { kind, agents = [] }: RoutinePlan): string {
  const names = listed(agents.map((agent) => city.nameOf(agent)));
  if (kind === "ask") return `ask ${names || "the chair"}`;
  return kind === "task" ? "open a task" : `open a committee of ${names}`;
}

/** What came of a run, and where to see it. */
export function result(
  city: OpenCity,
  { agents: [agent] = [] }: RoutinePlan,
  { outcome }: RoutineRun,
): { text: string; href?: string } {
  switch (outcome.type) {
    case "asked": {
      const href = agent && agent !== "seat" ? city.href("agent", agent) : city.href("hall");
      return { text: "See the answer", href };
    }
    case "task":
      return { text: "See the task", href: city.href("tasks", outcome.taskId) };
    case "committee":
      return { text: "See the committee", href: city.href("committee", outcome.deliberationId) };
    case "skipped":
      return { text: "Skipped, since the run before it had not finished." };
    case "failed":
      return { text: `${outcome.error.message} ${outcome.error.hint}` };
  }
}
