import type { ConversationId, Deliberation } from "../bus/protocol.generated";

export const MAIN = "chat:main";
export const WITH_CHAIR = "chat:chair";

/** Whether it is an agent's conversation for this committee, or for one of its tasks. */
export function belongsTo(conversation: ConversationId, committee: Deliberation): boolean {
  return (
    conversation === `committee:${committee.id}` ||
    committee.decisions.some(({ taskId }) => conversation === `task:${taskId}`)
  );
}

/** Completes "The agent is working …". */
export function purpose(conversation: ConversationId): string {
  if (conversation.startsWith("committee:")) return "for a committee";
  if (conversation.startsWith("task:")) return "on a decision’s task";
  return conversation === WITH_CHAIR ? "for the chair" : "on your message";
}
