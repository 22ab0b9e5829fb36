// The chair's verbs, as forms.

import type {
  ActiveFloor,
  Decision,
  Deliberation,
  FloorRequest,
  Slug,
} from "../bus/protocol.generated";
import { OWNER, SEAT, type OpenCity } from "../city/city";
import type { Option } from "../kit/words";
import { qualityOf } from "../routing/quality";
import type { Answers, Move, Question } from "../kit/form";
import { verifierOf } from "./committee";

const text = (name: string, label: string): Question => ({ kind: "text", name, label });
const lines = (name: string, label: string): Question => ({ kind: "lines", name, label });
const optional = (question: Question): Question => ({ ...question, optional: true });

const WHY: Question = { ...text("reason", "Why"), hint: "It goes in the record." };

/** Blank once trimmed, so no option can be the same. */
const NO_SIDE = " ";
const SIDES: Option[] = [
  { value: "support", label: "Yes, as those in favour say" },
  { value: "oppose", label: "No, as those against say" },
];

export function verbs(committee: Deliberation, city: OpenCity) {
  const deliberationId = committee.id;
  const key = (verb: string) => `${deliberationId}:${committee.progress.revision}:${verb}`;
  const nameOf = (slug: Slug) => city.nameOf(slug, committee.names);
  const because = (answers: Answers) => ({ deliberationId, reason: answers.text("reason") });

  const option = (slug: Slug): Option => ({
    value: slug,
    label: slug === SEAT && city.ownerChairs ? "You, as chair" : nameOf(slug),
  });
  const everyone = city.everyone.map(({ slug }) => option(slug));

  const executes = committee.brief.authority === "execute";
  const members = committee.brief.participants;
  const { options: choices = [], hearsEveryone } = committee.brief;

  const executor = (initial: Slug): Question => ({
    kind: "menu",
    name: "executor",
    label: "Carried out by",
    initial,
    options: () => everyone,
  });
  const verifier = (initial: Slug, standing?: Decision): Question => ({
    kind: "menu",
    name: "verifier",
    label: "Checked by",
    hint: "Best is someone whose own evidence did not decide it.",
    initial,
    options: (answers) => {
      const doer = answers.text("executor") || (standing?.executor ?? SEAT);
      const decisive = standing?.decisiveContributors ?? answers.list("decisiveContributors");
      const agents = everyone.filter(({ value }) => value !== doer && !city.fallsToOwner(value));
      const isOwnWork = executes && city.fallsToOwner(doer) && agents.length > 0;
      return [
        ...agents.filter(({ value }) => !decisive.includes(value)),
        ...(isOwnWork ? [] : [{ value: OWNER, label: "You" }]),
        ...agents
          .filter(({ value }) => decisive.includes(value))
          .map(({ value, label }) => ({ value, label: `${label} (its evidence decided it)` })),
      ];
    },
  });

  const whomToHear: Question[] = [
    {
      kind: "menu",
      name: "favours",
      label: "The evidence points to",
      hint: "Members who advised otherwise are asked if they want to speak.",
      initial: NO_SIDE,
      options: () => [
        { value: NO_SIDE, label: "No answer yet: ask everyone" },
        ...choices.map((label) => ({ value: label, label })),
        ...(choices.length > 0 ? [] : SIDES),
      ],
    },
    optional({ kind: "many", name: "hear", label: "Also ask", options: () => members.map(option) }),
  ];

  const close = (): Move => ({
    key: key("close"),
    label: "Close the committee",
    tone: "primary",
    questions: [
      text("summary", "The result, in plain words"),
      optional(lines("learnings", "Lessons")),
      optional(lines("followups", "Follow-ups")),
    ],
    send: (answers) =>
      city.call("committee.close", {
        deliberationId,
        summary: answers.text("summary"),
        learnings: answers.list("learnings"),
        followups: answers.list("followups"),
      }),
  });

  return {
    close,

    reveal: (): Move => ({
      key: key("reveal"),
      label: "Reveal the views now",
      about: "Members who have not answered can no longer give a view.",
      questions: [WHY],
      send: (answers) => city.call("committee.reveal", because(answers)),
    }),

    synthesize: (): Move => ({
      key: key("synthesize"),
      label: "Write the summary",
      about: "Compare the evidence, rather than counting votes. Members may then ask to speak.",
      tone: "primary",
      questions: [
        text("summary", "Summary"),
        optional(lines("agreements", "Agreed")),
        optional(lines("conflicts", "In conflict")),
        optional(lines("unknowns", "Unknown")),
        ...(hearsEveryone ? [] : whomToHear),
      ],
      send: (answers) =>
        city.call("committee.synthesize", {
          deliberationId,
          summary: answers.text("summary"),
          agreements: answers.list("agreements"),
          conflicts: answers.list("conflicts"),
          unknowns: answers.list("unknowns"),
          favours: answers.text("favours"),
          hear: answers.list("hear"),
          proceedWithout: "",
        }),
    }),

    grant: ({ id, actor }: FloorRequest): Move => ({
      key: key(`grant:${id}`),
      label: `Let ${nameOf(actor)} speak`,
      tone: "primary",
      questions: [],
      send: () => city.call("committee.floor.grant", { deliberationId, requestId: id }),
    }),

    deny: ({ id, actor }: FloorRequest): Move => ({
      key: key(`deny:${id}`),
      label: `Turn ${nameOf(actor)} down`,
      questions: [WHY],
      send: (answers) => city.call("committee.floor.deny", { ...because(answers), requestId: id }),
    }),

    revoke: ({ actor }: ActiveFloor): Move => ({
      key: key("revoke"),
      label: `Go on without ${nameOf(actor)}`,
      about: `${nameOf(actor)} loses this turn to speak.`,
      questions: [WHY],
      send: (answers) => city.call("committee.floor.revoke", because(answers)),
    }),

    decide: (): Move => ({
      key: key("decide"),
      label: "Decide",
      tone: "primary",
      questions: [
        { kind: "line", name: "outcome", label: "The decision, in one sentence" },
        text("rationale", "Why"),
        {
          kind: "lines",
          name: "selectedEvidence",
          label: "Evidence that decided it",
          suggestions: evidenceHeard(committee),
        },
        {
          kind: "many",
          name: "decisiveContributors",
          label: "Whose evidence decided it",
          options: () => [...members, SEAT].map(option),
        },
        ...(executes ? [executor(SEAT)] : []),
        verifier(""),
        { kind: "line", name: "verificationQuestion", label: "What must be checked" },
        lines("reopenIf", "Decide again if"),
        optional({ kind: "line", name: "owner", label: "Who is responsible, if not you" }),
        optional(lines("rejectedOptions", "Options turned down")),
        optional(lines("dissent", "Who still disagrees, and why")),
        optional({
          ...text("closingWords", "Closing words"),
          hint: "If the check passes, the committee closes with these.",
        }),
      ],
      send: (answers) =>
        city.call("committee.decide", {
          deliberationId,
          outcome: answers.text("outcome"),
          rationale: answers.text("rationale"),
          owner: answers.text("owner") || null,
          executor: executes ? answers.text("executor") : null,
          verifier: answers.text("verifier"),
          verificationQuestion: answers.text("verificationQuestion"),
          selectedEvidence: answers.list("selectedEvidence"),
          decisiveContributors: answers.list("decisiveContributors"),
          reopenIf: answers.list("reopenIf"),
          rejectedOptions: answers.list("rejectedOptions"),
          dissent: answers.list("dissent"),
          closingWords: answers.text("closingWords"),
        }),
    }),

    submit: ({ taskId }: Decision): Move => ({
      key: key("submit"),
      label: "Hand in the work",
      tone: "primary",
      questions: [text("summary", "What you did"), optional(lines("evidence", "Why it is done"))],
      send: (answers) =>
        city.call("task.submit", {
          taskId,
          summary: answers.text("summary"),
          files: [],
          evidence: answers.list("evidence"),
        }),
    }),

    verify: ({ verificationQuestion, submission }: Decision): Move => ({
      key: key("verify"),
      label: "Check the decision",
      about: verificationQuestion,
      tone: "primary",
      questions: [
        {
          kind: "one",
          name: "result",
          label: "Does it pass?",
          options: () => [
            { value: "pass", label: "It passes" },
            { value: "fail", label: "It fails" },
          ],
        },
        lines("checks", "What you checked"),
        lines("evidence", "What you saw"),
        optional(lines("residualRisks", "Risks that remain")),
        ...(submission
          ? [
              optional(qualityOf((answers) => answers.text("result") === "fail")),
              optional(text("lesson", "A lesson for next time")),
            ]
          : []),
      ],
      send: (answers) =>
        city.call("committee.verify", {
          deliberationId,
          result: answers.text("result") === "pass" ? "pass" : "fail",
          checks: answers.list("checks"),
          evidence: answers.list("evidence"),
          residualRisks: answers.list("residualRisks"),
          quality: Number(answers.text("quality")) || null,
          lesson: answers.text("lesson") || null,
        }),
    }),

    reassign: (decision: Decision): Move => ({
      key: key(`reassign:${committee.status}`),
      label: "Name someone else",
      questions:
        committee.status === "executing"
          ? [executor(decision.executor), verifier(verifierOf(decision), decision), WHY]
          : [verifier("", decision), WHY],
      send: (answers) =>
        city.call("committee.reassign", {
          ...because(answers),
          executor: answers.text("executor") || null,
          verifier: answers.text("verifier"),
        }),
    }),

    remind: (): Move => ({
      key: key("remind"),
      label: "Ask again",
      questions: [],
      send: () => city.call("committee.remind", { deliberationId }),
    }),

    replan: (): Move => ({
      key: key("replan"),
      label: "Try again",
      about: "The views stand. You write a new summary, and a new decision follows.",
      tone: "primary",
      questions: [WHY],
      send: (answers) => city.call("committee.replan", because(answers)),
    }),

    acceptUnverified: (): Move => ({
      ...close(),
      label: "Accept it anyway",
      about: "The record will say that the decision failed its check, and that you accepted it.",
      tone: undefined,
    }),

    cancel: (): Move => ({
      key: key("cancel"),
      label: "Cancel the committee",
      about: "It ends with no result, and this cannot be undone. Its record is kept.",
      tone: "danger",
      questions: [WHY],
      send: (answers) => city.call("committee.cancel", because(answers)),
    }),

    reopen: ({ reopenIf }: Decision): Move => ({
      key: key("reopen"),
      label: "Decide again",
      about: "A new committee takes the question up again, linked to this one.",
      questions: [
        {
          kind: "one",
          name: "condition",
          label: "Which condition came true?",
          options: () => reopenIf.map((condition) => ({ value: condition, label: condition })),
        },
        optional(text("reason", "What happened")),
      ],
      send: async (answers) => {
        const input = { ...because(answers), condition: answers.text("condition") };
        const reopened = await city.call("committee.reopen", { ...input, participants: [] });
        city.go("committee", reopened.deliberationId);
      },
    }),
  };
}

function evidenceHeard({ positions, floor, decisions }: Deliberation): string[] {
  const heard = [
    ...Object.values(positions).flatMap((view) => [...view.evidence, ...view.onlyICanSee]),
    ...floor.replies.flatMap((reply) => reply.evidence),
    ...decisions.flatMap((decision) => decision.verification?.evidence ?? []),
  ];
  return [...new Set(heard.map((item) => item.replaceAll("\n", " ")))];
}
