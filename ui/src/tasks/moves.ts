// What the owner can do to a task now. The first is the obvious one, if the task waits for them.

import type { ReviewDecision, Task } from "../bus/protocol.generated";
import { OWNER, type OpenCity } from "../city/city";
import type { Answers, Move, Question } from "../kit/form";
import type { Option } from "../kit/words";
import { qualityOf } from "../routing/quality";
import { COSTS } from "../routing/words";
import { bare, criteriaOf, needsSignOff } from "./words";

const DECISIONS: Option<ReviewDecision>[] = [
  { value: "signed_off", label: "Sign off", hint: "The work begins." },
  { value: "requested_changes", label: "Ask for changes", hint: "It makes a new plan." },
  { value: "rejected", label: "Reject", hint: "Nothing is done for now." },
];
const MET: Option[] = [
  { value: "met", label: "Met" },
  { value: "unmet", label: "Not met" },
];

const optional = (name: string, label: string, hint?: string): Question => ({
  kind: "text",
  name,
  label,
  hint,
  optional: true,
});

const REMARKS: Question[] = [
  optional("whatWorked", "What worked"),
  optional("whatBit", "What went wrong"),
  optional("lesson", "A lesson for next time", "Later tasks of this kind are told it."),
];

const score = (answers: Answers) => ({
  quality: Number(answers.text("quality")),
  whatWorked: answers.text("whatWorked"),
  whatBit: answers.text("whatBit"),
  lesson: answers.text("lesson"),
});

function allMoves(task: Task, city: OpenCity) {
  const taskId = task.id;
  const move = (
    label: string,
    questions: Question[],
    send: Move["send"],
    about?: string,
  ): Move => ({
    key: `${city.id}:${taskId}:${label}`,
    label,
    about,
    questions,
    send,
  });
  const agent = (label: string, ...except: (string | null | undefined)[]): Question => ({
    kind: "menu",
    name: "agent",
    label,
    options: () =>
      city.overview.agents
        .filter(({ slug }) => !except.includes(slug))
        .map(({ slug, name }) => ({ value: slug, label: name })),
  });
  const criteria = criteriaOf(task).map((text, index) => ({ text, number: index + 1 }));
  const found = (answers: Answers, finding: string) =>
    criteria.map(({ number }) => number).filter((it) => answers.text(`met${it}`) === finding);
  const retry = (answers: Answers) =>
    city.call("task.retry", { taskId, reason: answers.text("reason") });

  return {
    route: move("Let the city choose", [], () =>
      city.call("routing.apply", { taskId, options: { except: [] } }),
    ),
    assign: move(
      task.owner ? "Give it to another agent" : "Choose an agent",
      [agent("Agent", task.owner)],
      (answers) => city.call("task.assign", { taskId, agent: answers.text("agent") }),
    ),
    appoint: move(
      task.waiting?.step === "review" ? "Name a reviewer" : "Name a checker",
      [agent("Agent", task.owner, task.waiting?.actor)],
      (answers) => city.call("task.appoint", { taskId, agent: answers.text("agent") }),
    ),
    review: move(
      "Review the plan",
      [
        { kind: "one", name: "decision", label: "Your decision", options: () => DECISIONS },
        optional("strengths", "What it gets right"),
        optional("gaps", "What it misses", "Needed if you ask for changes."),
      ],
      (answers) =>
        city.call("task.review", {
          taskId,
          decision:
            DECISIONS.find(({ value }) => value === answers.text("decision"))?.value ?? "rejected",
          strengths: answers.text("strengths"),
          gaps: answers.text("gaps"),
        }),
      task.assignment?.plan,
    ),
    check: move(
      "Check the work",
      [
        ...criteria.map(({ text, number }): Question => ({
          kind: "one",
          name: `met${number}`,
          label: bare(text),
          options: () => MET,
        })),
        { kind: "lines", name: "evidence", label: "What you saw" },
        qualityOf((answers) => found(answers, "unmet").length > 0),
        ...REMARKS,
      ],
      (answers) =>
        city.call("task.check", {
          taskId,
          met: found(answers, "met"),
          unmet: found(answers, "unmet"),
          evidence: answers.list("evidence"),
          ...score(answers),
        }),
      "It passes if every point is met. Otherwise it goes back to its agent, and scores 1 or 2. What was handed in is below.",
    ),
    settle: move(
      "Score it and finish",
      [qualityOf(() => false), ...REMARKS],
      (answers) => city.call("task.settle", { taskId, ...score(answers) }),
      "With 3 or more it has passed. The score goes on its agent’s record.",
    ),
    askAgain: move("Ask again", [], retry),
    tryAgain: move("Try again", [optional("reason", "What should be different?")], retry),
    sendBack: move(
      "Send it back",
      [{ kind: "text", name: "reason", label: "What should change?" }],
      retry,
    ),
    stopWaiting: move("Go on without it", [], async () => {
      const earlier = task.dependsOn.map((id) => city.call("task.show", { taskId: id }));
      const live = (await Promise.all(earlier)).filter((it) => it.waiting ?? it.result === "pass");
      return city.call("task.edit", { taskId, dependsOn: live.map(({ id }) => id) });
    }),
    deadline: move(
      task.deadline ? "Move the deadline" : "Set a deadline",
      [{ kind: "day", name: "day", label: "Due by", hint: "Empty for none.", optional: true }],
      (answers) => city.call("task.edit", { taskId, deadline: answers.text("day") }),
    ),
    cost: {
      ...move(
        "Change the cost limit",
        [
          {
            kind: "menu",
            name: "cost",
            label: "The most its agent may cost",
            initial: task.costCeiling,
            options: () => COSTS,
          },
        ],
        (answers) => {
          const costCeiling = COSTS.find(({ value }) => value === answers.text("cost"))?.value;
          return city.call("task.edit", { taskId, costCeiling });
        },
      ),
      edits: true,
    },
    drop: {
      ...move(
        "Drop the task",
        [optional("reason", "Why")],
        (answers) => city.call("task.abandon", { taskId, reason: answers.text("reason") }),
        "Its agent stops, and nothing goes on its record. You can then undo or discard what it has changed, under Changes.",
      ),
      tone: "danger",
    } satisfies Move,
  };
}

/** `now` are worth a button each. `more` can wait behind one. */
export function legalMoves(task: Task, city: OpenCity): { now: Move[]; more: Move[] } {
  const { waiting } = task;
  if (task.deliberationId || !city.overview.city.writable) return { now: [], more: [] };
  const it = allMoves(task, city);
  if (!waiting) {
    return { now: [], more: task.status === "settled" && task.owner ? [it.sendBack] : [] };
  }

  const { step, hindrance } = waiting;
  const hasOthers = city.overview.agents.some(({ slug }) => slug !== task.owner);
  const isStuck = waiting.needsOwner && hindrance !== "hitch";
  const offered: [Move, legal: boolean, urgent: boolean][] = [
    [it.stopWaiting, hindrance === "failed_dependency", true],
    [it.askAgain, waiting.lapse !== null && waiting.lapse !== "removed", true],
    [it.tryAgain, step === "decide", true],
    [
      it.review,
      needsSignOff(task) && task.status === "claimed",
      waiting.actor === OWNER || waiting.lapse !== null,
    ],
    [it.check, step === "check" && !hindrance, waiting.actor === OWNER || waiting.lapse !== null],
    [it.route, step === "assign" && hasOthers, !hindrance],
    [it.assign, step !== "check" && hasOthers, isStuck || step === "assign"],
    [it.appoint, (step === "review" || step === "check") && hasOthers, waiting.lapse !== null],
    [it.sendBack, step === "check", waiting.actor === OWNER],
    [it.settle, step !== "check" && !needsSignOff(task) && !hindrance, step === "decide"],
    [it.cost, step === "assign", isStuck && task.costCeiling !== "high"],
    [it.deadline, true, waiting.overdue],
    [it.drop, true, false],
  ];
  const legal = offered.filter(([, legal]) => legal);
  const [first, ...rest] = legal.filter(([, , urgent]) => urgent).map(([move]) => move);
  return {
    now: first ? [{ ...first, tone: "primary" }, ...rest] : [],
    more: legal.filter(([, , urgent]) => !urgent).map(([move]) => move),
  };
}
