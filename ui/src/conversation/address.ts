// Which conversation is open lives in the address, beside the place that `route.ts` keeps there.

import type { ConversationId } from "../bus/protocol.generated";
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
