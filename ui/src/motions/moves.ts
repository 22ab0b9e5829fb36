// What the owner can do about motions.

import type { Ballot, Motion, MotionDefaults, SpeechStance } from "../bus/protocol.generated";
import type { OpenCity } from "../city/city";
import type { Answers, Move, Question } from "../kit/form";
import type { Option } from "../kit/words";
import { tagsIn } from "../routing/words";
import { awaited } from "./words";

const ROUNDS: Option[] = ["Once", "Twice", "Three times", "Four times"].map((label, index) => ({
  value: String(index + 1),
  label,
}));
const STANCES: Option<SpeechStance>[] = [
  { value: "propose", label: "Propose" },
  { value: "support", label: "Support" },
  { value: "oppose", label: "Oppose" },
  { value: "question", label: "Question" },
];
const BALLOTS: Option<Ballot>[] = [
  { value: "for", label: "For" },
  { value: "against", label: "Against" },
  { value: "abstain", label: "Abstain" },
];

const chosen = <T extends string>(options: Option<T>[], value: string, otherwise: T) =>
  options.find((option) => option.value === value)?.value ?? otherwise;

function whoArgues(city: OpenCity, roles: string[]): Question[] {
  const agents = city.others;
  const agentCalled = (role: string) =>
    agents.find(({ slug, name }) => slug === role || name.toLowerCase() === role.toLowerCase());
  const others: Question = {
    kind: "lines",
    name: "others",
    label: "Other voices",
    hint: "Roles that you speak for yourself, such as “The customer”. One on each line.",
    optional: true,
    initial: roles.filter((role) => !agentCalled(role)).join("\n"),
  };
  if (agents.length === 0) return [others];
  return [
    {
      kind: "many",
      name: "agents",
      label: "Which agents argue it? They speak in the order that you tick them.",
      optional: true,
      initial: roles.flatMap((role) => agentCalled(role)?.slug ?? []),
      options: () =>
        agents.map(({ slug, name, role }) => ({
          value: slug,
          label: name,
          hint: city.roleName(role),
        })),
    },
    others,
  ];
}

const rolesIn = (city: OpenCity, answers: Answers) => [
  ...answers.list("agents").filter((slug) => city.agent(slug)),
  ...answers.list("others"),
];

export const raising = (city: OpenCity, { roles }: MotionDefaults): Move => ({
  key: `${city.id}:new-motion`,
  label: "Start the debate",
  questions: [
    {
      kind: "line",
      name: "question",
      label: "The proposal",
      hint: "Something that can be voted for or against, such as “Open on Sundays from May”.",
    },
    ...whoArgues(city, roles),
    { kind: "text", name: "context", label: "Background", optional: true },
    {
      kind: "menu",
      name: "rounds",
      label: "How often each speaks",
      initial: "2",
      options: () => ROUNDS,
    },
  ],
  async send(answers) {
    const { id } = await city.call("motion.raise", {
      question: answers.text("question"),
      roles: rolesIn(city, answers),
      context: answers.text("context") || null,
      rounds: Number(answers.text("rounds")),
    });
    city.go("motions", id);
  },
});

export const settingDefaults = (city: OpenCity, defaults: MotionDefaults): Move => ({
  key: `${city.id}:motion-defaults`,
  label: "Save",
  edits: true,
  questions: [
    ...whoArgues(city, defaults.roles),
    {
      kind: "menu",
      name: "maxSpeeches",
      label: "The most speeches in one debate",
      initial: String(defaults.maxSpeeches),
      options: () =>
        [...new Set([10, 20, 40, 80, 160, defaults.maxSpeeches])]
          .sort((a, b) => a - b)
          .map((count) => ({ value: String(count), label: String(count) })),
    },
  ],
  send: (answers) =>
    city.call("motion.defaults.set", {
      roles: rolesIn(city, answers),
      maxSpeeches: Number(answers.text("maxSpeeches")),
    }),
});

/** Speaking and voting, for each role that is the owner's, or that nobody has taken. */
export function voicing(city: OpenCity, motion: Motion): Move[] {
  const motionId = motion.id;
  const mine = motion.participants.filter(({ voice }) => !voice || city.fallsToOwner(voice));
  const due = awaited(motion).map(({ role }) => role);
  const ready = mine.filter(({ role }) => motion.voting || due.includes(role));
  return ready.map(({ role, name }): Move => {
    const tone = due.includes(role) ? "primary" : undefined;
    if (motion.voting) {
      return {
        key: `${city.id}:${motionId}:vote:${role}`,
        label: `${tone ? "Vote" : "Vote again"} as ${name}`,
        tone,
        questions: [
          { kind: "one", name: "vote", label: "Your vote", options: () => BALLOTS },
          { kind: "text", name: "reason", label: "Why" },
        ],
        send: (answers) =>
          city.call("motion.vote", {
            motionId,
            role,
            vote: chosen(BALLOTS, answers.text("vote"), "abstain"),
            reason: answers.text("reason"),
          }),
      };
    }
    return {
      key: `${city.id}:${motionId}:speak:${role}`,
      label: `Speak as ${name}`,
      tone,
      questions: [
        { kind: "one", name: "stance", label: "What does it do?", options: () => STANCES },
        { kind: "text", name: "text", label: "The speech" },
      ],
      send: (answers) =>
        city.call("motion.speak", {
          motionId,
          role,
          stance: chosen(STANCES, answers.text("stance"), "propose"),
          text: answers.text("text"),
        }),
    };
  });
}

export function chairing(city: OpenCity, motion: Motion): Move[] {
  const motionId = motion.id;
  const isCarried = motion.tally.for > motion.tally.against;
  const isComplete = motion.waiting.length === 0;
  const closing: Move = {
    key: `${city.id}:${motionId}:close`,
    label: isComplete ? "Close the debate" : "Close it now",
    about: `As the votes stand, it will be ${isCarried ? "adopted" : "rejected"}.`,
    tone: isComplete ? "primary" : undefined,
    questions: [{ kind: "text", name: "rationale", label: "Why it ends this way" }],
    send: (answers) =>
      city.call("motion.close", { motionId, rationale: answers.text("rationale") }),
  };
  const skipping: Move = {
    key: `${city.id}:${motionId}:skip`,
    label: motion.voting ? "Stop waiting for votes" : "Skip this speech",
    questions: [],
    send: () => city.call("motion.skip", { motionId }),
  };
  return isComplete ? [closing] : [skipping, closing];
}

export const tasking = (city: OpenCity, motion: Motion, isFirst: boolean): Move => ({
  key: `${city.id}:${motion.id}:task`,
  label: isFirst ? "Make it a task" : "Add another task",
  about: "It goes to the agent with the best record, and another checks the result.",
  tone: isFirst ? "primary" : undefined,
  questions: [
    { kind: "line", name: "title", label: "The task", initial: isFirst ? motion.question : "" },
    { kind: "lines", name: "done", label: "How you will know it is done" },
    {
      kind: "line",
      name: "tags",
      label: "Kinds of work",
      hint: "Put commas between them. With none, every standing check of the city applies.",
      optional: true,
    },
  ],
  send: (answers) =>
    city.call("task.open", {
      title: answers.text("title"),
      goal: [
        `The team adopted this proposal: ${motion.question}`,
        motion.context && `Background: ${motion.context}`,
        motion.rationale,
      ]
        .filter(Boolean)
        .join("\n\n"),
      done: answers.list("done"),
      tags: tagsIn(answers.text("tags")),
      dependsOn: [],
      mounts: [],
      motion: motion.id,
    }),
});
