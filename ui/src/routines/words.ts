import type { Routine, RoutineKind, RunOutcome } from "../bus/protocol.generated";
import { SEAT, type OpenCity } from "../city/city";
import { namesIn } from "../city/paths";
import { hrefOfConversation } from "../conversation/address";
import { inOneLine } from "../kit/told";
import type { Option } from "../kit/words";

const WEEK = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

export const USUAL_DAYS = ["day", "weekday", ...WEEK, "1", "15", "31"];

export type Timing = "days" | "hour" | "file";
export type Kind = Exclude<RoutineKind, "register">;

export const TIMINGS: Option<Timing>[] = [
  { value: "days", label: "On set days" },
  { value: "hour", label: "Every hour" },
  { value: "file", label: "When files arrive" },
];

export const KINDS: Option<Kind>[] = [
  { value: "ask", label: "Ask a question", hint: "The answer waits for you." },
  { value: "task", label: "Give a task", hint: "The best agent does it." },
  { value: "committee", label: "Open a committee", hint: "Several decide together." },
];

/** What came of a run, and where to see it. */
export function result(
  city: OpenCity,
  { agents: [agent = SEAT] = [], conversation }: Routine,
  outcome: RunOutcome,
): { text: string; href?: string } {
  switch (outcome.type) {
    case "asked": {
      const href = conversation
        ? hrefOfConversation(city, agent, conversation)
        : city.href("agent", agent);
      return { text: "See the answer", href };
    }
    case "task":
      return { text: "See the task", href: city.href("tasks", outcome.taskId) };
    case "committee":
      return { text: "See the committee", href: city.href("committee", outcome.deliberationId) };
    case "skipped":
      return { text: "Skipped, since the run before it had not finished." };
    case "failed":
      return { text: inOneLine(outcome.error, namesIn(city)) };
  }
}
