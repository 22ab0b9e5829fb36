// Which conversation is open lives in the address, beside the place that `route.ts` keeps there.

import type { ConversationId, Slug } from "../bus/protocol.generated";
import type { OpenCity } from "../city/city";
import { here, href } from "../route";

export function addressed(): { conversation?: ConversationId; entry?: number } {
  here();
  const fragment = new URLSearchParams(location.hash.slice(1));
  const entry = /^[1-9]\d{0,8}$/.exec(fragment.get("entry") ?? "");
  return {
    conversation: fragment.get("conversation") ?? undefined,
    entry: entry ? Number(entry[0]) : undefined,
  };
}

export function open(conversation: ConversationId) {
  location.hash = `${href(here())}&${new URLSearchParams({ conversation })}`;
}

/** The address of one of an agent's conversations, at its end or at an entry. */
export function hrefOfConversation(
  city: OpenCity,
  agent: Slug,
  conversation: ConversationId,
  entry?: number,
): string {
  const spot = new URLSearchParams({ conversation });
  if (entry) spot.set("entry", String(entry));
  return `${city.href("agent", agent)}&${spot}`;
}
