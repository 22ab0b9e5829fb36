// What the owner can do about handoffs and notes.

import type { Handoff, HandoffAnswer, HandoffPriority } from "../bus/protocol.generated";
import { type OpenCity, OWNER } from "../city/city";
import type { Move, Question } from "../kit/form";
import type { Option } from "../kit/words";
import { EXTERNAL } from "../machine/words";

const PRIORITIES: Option<HandoffPriority>[] = [
  { value: "routine", label: "No hurry", hint: "They read it when they next have work." },
  { value: "time-sensitive", label: "Soon", hint: "They start on it when they are free." },
  { value: "blocking", label: "Urgent", hint: "It goes before all else." },
];

const whom = (city: OpenCity): Question => ({
  kind: "menu",
  name: "to",
  label: "To",
  options: () => city.others.map(({ slug, name }) => ({ value: slug, label: name })),
});

export const handing = (city: OpenCity): Move => ({
  key: `${city.id}:new-handoff`,
  label: "Hand over a finding",
  tone: "primary",
  questions: [
    whom(city),
    { kind: "line", name: "topic", label: "Topic" },
    {
      kind: "text",
      name: "found",
      label: "What you found",
      hint: "Link a task, a debate or a file by putting its name in [[double brackets]].",
    },
    { kind: "text", name: "meaning", label: "What it means for them" },
    { kind: "line", name: "action", label: "What they should do" },
    {
      kind: "one",
      name: "priority",
      label: "How urgent is it?",
      initial: "routine",
      options: () => PRIORITIES,
    },
  ],
  async send(answers) {
    const { id } = await city.call("handoff.send", {
      to: answers.text("to"),
      topic: answers.text("topic"),
      found: answers.text("found"),
      meaning: answers.text("meaning"),
      action: answers.text("action"),
      priority: PRIORITIES.find(({ value }) => value === answers.text("priority"))?.value,
    });
    city.go("handoffs", id);
  },
});

export const noting = (city: OpenCity): Move => ({
  key: `${city.id}:new-note`,
  label: "Leave a note",
  about: "The agent reads it when it next has work, and need not answer.",
  questions: [whom(city), { kind: "text", name: "text", label: "The note" }],
  send: (answers) => city.call("note.send", { to: answers.text("to"), text: answers.text("text") }),
});

export function answering(city: OpenCity, handoff: Handoff, needsOwner: boolean): Move[] {
  const { id: handoffId, from, to } = handoff;
  const sender = city.nameOf(from);
  const answer = (answer: HandoffAnswer, label: string, question: string): Move => ({
    key: `${city.id}:${handoffId}:${answer}`,
    label,
    about: `${sender} will read your answer.`,
    questions: [{ kind: "text", name: "reason", label: question, optional: answer !== "decline" }],
    send: (answers) =>
      city.call("handoff.answer", { handoffId, answer, reason: answers.text("reason") }),
  });
  const recipient = city.agent(to);
  const asking: Move = {
    key: `${city.id}:${handoffId}:again`,
    label: `Ask ${city.nameOf(to)} again`,
    questions: [],
    send: () => city.call("agents.retry", { agent: to }),
  };
  const canAsk = handoff.overdue && recipient && !recipient.turn && recipient.runtime !== EXTERNAL;
  const withdrawing = { ...answer("withdraw", "Withdraw it", ""), questions: [] };
  const theirs: Move[] = [
    { ...answer("accept", "Accept it", "Your answer"), tone: needsOwner ? "primary" : undefined },
    ...(recipient ? [answer("task", "Make it a task", "Your answer")] : []),
    answer("decline", "Decline it", "Why"),
  ];
  return [...(canAsk ? [asking] : []), ...(from === OWNER ? [withdrawing] : theirs)];
}
