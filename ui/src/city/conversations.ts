import type { ConversationId, Deliberation } from "../bus/protocol.generated";

export const MAIN = "chat:main";
const WITH_CHAIR = "chat:chair";
export const LISTED_AT_A_TIME = 20;

export const isChat = (conversation: ConversationId) => conversation.startsWith("chat:");
export const isWithOwner = (conversation: ConversationId) =>
  isChat(conversation) && conversation !== WITH_CHAIR;

export const isOfRoutine = (conversation: ConversationId) =>
  conversation.startsWith("chat:routine-");

export function titleOf(conversation: ConversationId, name?: string | null): string {
  if (name) return name;
  if (isWithOwner(conversation)) return "New conversation";
  return conversation === WITH_CHAIR ? "With the chair" : `Working ${purpose(conversation)}`;
}

/** Whether it is an agent's conversation for this committee, or for one of its tasks. */
export function belongsTo(conversation: ConversationId, committee: Deliberation): boolean {
  return (
    conversation === `committee:${committee.id}` ||
    committee.decisions.some(({ taskId }) => conversation === `task:${taskId}`)
  );
}

const PURPOSES = new Map([
  ["committee", "for a committee"],
  ["task", "on a task"],
  ["motion", "on a debate"],
  ["handoff", "on a handover"],
  ["amendment", "on a change to the rules"],
  ["road", "on a letter"],
]);

/** Completes "The agent is working …". */
export function purpose(conversation: ConversationId): string {
  if (conversation === WITH_CHAIR) return "for the chair";
  if (isOfRoutine(conversation)) return "on a routine";
  return PURPOSES.get(conversation.split(":")[0] ?? "") ?? "on your message";
}
