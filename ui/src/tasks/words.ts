import type {
  Hindrance,
  Overview,
  ReviewDecision,
  Stakes,
  Task,
  TaskStep,
} from "../bus/protocol.generated";
import type { Badge, Option } from "../kit/words";

const GUARDRAIL = "[guardrail] ";

export const STAKES: Option<Stakes>[] = [
  { value: "low", label: "Low", hint: "A slip costs little." },
  { value: "medium", label: "Medium", hint: "Ordinary work." },
  { value: "high", label: "High", hint: "The plan is reviewed first." },
];

/** Completes "Waiting for you to …". */
export const DEED: Record<TaskStep, string> = {
  assign: "choose an agent",
  plan: "make a plan",
  review: "review the plan",
  work: "do the work",
  check: "check the work",
  decide: "decide what follows",
};

export const HINDRANCE: Record<Hindrance, string> = {
  dependency: "Waiting for an earlier task",
  failed_dependency: "An earlier task did not pass",
  handoff: "Blocked until a handover is answered",
  workplace: "Getting its folders ready",
  guardrails: "Running its standing checks",
  hitch: "A step has failed",
};

export const REVIEWED: Record<ReviewDecision, Badge> = {
  signed_off: { text: "Signed off", tone: "good" },
  requested_changes: { text: "Changes asked for", tone: "warn" },
  rejected: { text: "Rejected", tone: "bad" },
};

const UNDER_WAY: Record<TaskStep, string> = {
  assign: "No agent yet",
  plan: "Planning",
  review: "Plan in review",
  work: "In progress",
  check: "Being checked",
  decide: "Needs you",
};

export const changesWait = ({ id }: Task, { pending }: Pick<Overview, "pending">) =>
  pending.some(({ matter }) => matter.type === "worktree" && matter.id === id);

export function standing(task: Task, overview: Pick<Overview, "pending">): Badge {
  const { waiting, status, result, settlement } = task;
  if (waiting?.overdue) return { text: "Overdue", tone: "warn" };
  if (waiting?.needsOwner) return { text: "Needs you", tone: "warn" };
  if (waiting?.hindrance === "handoff") return { text: "Blocked", tone: "plain" };
  if (waiting?.hindrance === "dependency") return { text: "Waiting", tone: "plain" };
  if (waiting?.step === "assign") return { text: UNDER_WAY.assign, tone: "plain" };
  if (waiting) return { text: UNDER_WAY[waiting.step], tone: "accent" };
  if (status === "abandoned") return { text: "Dropped", tone: "plain" };
  if (result === "fail") return { text: "Failed", tone: "bad" };
  if (changesWait(task, overview)) return { text: "Changes to review", tone: "warn" };
  if (settlement?.verified === false) return { text: "Done, unchecked", tone: "plain" };
  return { text: "Done", tone: "good" };
}

/** With no criteria, what is checked is whether it did what its title says. */
export const criteriaOf = ({ done, title }: Task) => (done.length > 0 ? done : [title]);
export const isGuardrail = (criterion: string) => criterion.startsWith(GUARDRAIL);
export const bare = (criterion: string) =>
  isGuardrail(criterion) ? criterion.slice(GUARDRAIL.length) : criterion;

export const needsSignOff = ({ stakes, assignment }: Task) =>
  stakes === "high" && !assignment?.signedOff;

/** The stages that this task goes through, and how many of them are behind it. */
export function progress(task: Task): { steps: string[]; done: number } {
  const review = task.stakes === "high" ? ["Plan", "Review"] : [];
  const steps = ["Agent", ...review, "Work", "Check"];
  const stage: Record<TaskStep, string> = {
    assign: "Agent",
    plan: "Plan",
    review: "Review",
    work: "Work",
    check: "Check",
    decide: needsSignOff(task) ? "Review" : "Check",
  };
  if (task.waiting) return { steps, done: steps.indexOf(stage[task.waiting.step]) };
  return { steps, done: task.status === "settled" ? steps.length : task.owner ? 1 : 0 };
}
