// The citations of a committee, task, motion or handoff, for all the texts on its page.

import { getContext, setContext } from "svelte";
import type { Actor, Citation, ConversationId } from "../bus/protocol.generated";
import { getCity } from "../city/city";

type Lookup = (text: string, by?: Actor) => Citation[];

const KEY = Symbol();

export function provideCitations(about: () => ConversationId) {
  const steps = getCity().live((ask) => ask("citations.list", { about: about() }));
  setContext<Lookup>(KEY, (text, by) => {
    const all = steps.value?.filter(({ texts }) => texts.includes(text)) ?? [];
    return (all.findLast((step) => step.by === by) ?? all.at(-1))?.citations ?? [];
  });
}

/** Finds what was checked of a text on this page. One that was never checked has nothing. */
export const getCitations = (): Lookup => getContext<Lookup | undefined>(KEY) ?? (() => []);

/** The first release checked a record's evidence alone, so its finds vouch for no other field. */
export const ofEveryField = (citations: Citation[]) =>
  citations.filter(({ found, file, figure }) => !found || file || figure);
