// What the reply of each command that a screen keeps true depends on.

import type { Command, Input } from "../bus/bus";
import type { BusEvent, Topic } from "../bus/protocol.generated";

/** All of a topic, or one thing in it. `cities` and `status` have events of their own. */
export type Interest = Topic | [Topic, id: string] | "cities" | "status";

export const INTERESTS = {
  "adoption.get": () => ["approvals", "agents", "committees", "cities"],
  "agents.receipts": ({ agent }) => [["turns", agent], "agents", "committees", "conversations"],
  "amendment.list": () => ["amendments", "agents", "chronicle"],
  "backups.list": () => ["cities"],
  "changes.list": () => ["changes"],
  "changes.show": ({ changeId }) => [["changes", changeId]],
  "cities.list": () => ["cities"],
  "citations.list": () => ["committees", "tasks", "motions", "handoffs"],
  "city.status": () => ["status", "cities"],
  "committee.act": ({ deliberationId }) => [["committees", deliberationId ?? ""], "agents"],
  "committee.get": ({ deliberationId }) => [["committees", deliberationId ?? ""]],
  "committee.list": () => ["committees", "agents"],
  "constitution.get": () => ["amendments"],
  "conversation.list": ({ agent }) => ["conversations", ["turns", agent]],
  "guardrail.list": () => ["lessons", "approvals"],
  // One handoff shows those that link to it, and those that it is deadlocked with.
  "handoff.get": () => ["handoffs"],
  "handoff.list": () => ["handoffs", "agents"],
  "icon.get": () => ["cities"],
  "inbox.get": () => ["overview", "cities"],
  "knowledge.get": () => ["guides", "agents"],
  "knowledge.list": () => ["guides", "agents"],
  "ledger.chronicle": () => ["chronicle", "lessons", "agents"],
  "ledger.status": () => ["ledger", "chronicle", "cards", "agents"],
  "lesson.list": () => ["lessons"],
  "letter.list": () => ["roads"],
  "map.get": () => ["guides", "agents", "committees", "roads"],
  "memory.list": () => ["memory"],
  "motion.defaults": () => ["motions"],
  "motion.get": ({ motionId }) => [["motions", motionId]],
  "motion.list": () => ["motions"],
  "note.list": () => ["handoffs"],
  "register.show": () => ["routines", "approvals", "tasks"],
  "relay.get": () => ["settings"],
  "relay.hosted": () => ["settings"],
  "repository.list": () => ["worktrees", "agents"],
  "reservation.list": () => ["reservations"],
  "road.list": () => ["roads", "settings", "agents"],
  "routine.list": () => [
    "routines",
    "approvals",
    "turns",
    "tasks",
    "committees",
    "conversations",
    "agents",
  ],
  "routing.records": () => ["cards", "tasks", "turns", "handoffs", "agents"],
  "skills.list": () => ["agents", "changes"],
  "task.list": () => ["tasks"],
  "task.show": ({ taskId }) => [["tasks", taskId]],
  "usage.get": () => ["usage", "agents"],
  "worktree.get": ({ taskId }) => [["worktrees", taskId], ["tasks", taskId], "lessons", "agents"],
} satisfies { [C in Command]?: (input: Input<C>) => Interest[] };

export type Followed = keyof typeof INTERESTS;

export function interestsOf<C extends Followed>(command: C, input: Input<C>): Interest[] {
  return (INTERESTS[command] as (input: Input<C>) => Interest[])(input);
}

export function concerns(event: BusEvent, interest: Interest): boolean {
  if (interest === "cities") return event.type === "citiesChanged";
  if (interest === "status") return event.type === "cityChanged";
  if (event.type !== "changed") return false;
  if (typeof interest === "string") return event.topic === interest;
  return event.topic === interest[0] && (event.id === null || event.id === interest[1]);
}
