// Where the owner is. It lives in the address, so that reloading and going back both work.

import { createSubscriber } from "svelte/reactivity";
import { on } from "svelte/events";

export const VIEWS = [
  "hall",
  "needs-you",
  "files",
  "changes",
  "decisions",
  "new-committee",
  "committee",
  "agent",
  "new-agent",
  "new-city",
  "tasks",
  "records",
  "lessons",
  "reservations",
  "chronicle",
  "motions",
  "handoffs",
  "constitution",
  "routines",
  "registers",
  "more",
  "roads",
  "knowledge",
  "memory",
  "city",
  "cities",
  "usage",
  "settings",
  "help",
] as const;

/** What the Hall puts first: the chair's composer, or the map alone. */
const FOCUSES = ["chair", "map"] as const;

export type View = (typeof VIEWS)[number];
export type Place = { city?: string; view: View; id?: string; focus?: (typeof FOCUSES)[number] };

const subscribe = createSubscriber((update) => on(window, "hashchange", update));

export function here(): Place {
  subscribe();
  const fragment = new URLSearchParams(location.hash.slice(1));
  return {
    city: fragment.get("city") ?? undefined,
    view: VIEWS.find((view) => view === fragment.get("view")) ?? "hall",
    id: fragment.get("id") ?? undefined,
    focus: FOCUSES.find((focus) => focus === fragment.get("focus")),
  };
}

export function href(place: Place): string {
  return `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;
}

export function go(place: Place) {
  location.hash = href(place);
}
