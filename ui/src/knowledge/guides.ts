import type { Catalogue, GuideTitle, GuideTopic, WhichGuide } from "../bus/protocol.generated";

export const TABS: { topic: GuideTopic; label: string }[] = [
  { topic: "instructions", label: "For every agent" },
  { topic: "goal", label: "Goal" },
  { topic: "domain", label: "Lines of work" },
  { topic: "role", label: "Roles" },
];

export const PROMPTS: Record<GuideTopic, string> = {
  instructions: "Write as you would to a new colleague: what to always do, and what never to do.",
  goal: "The first line is the goal, and is shown above the map. Below it, say how you will measure it and by when.",
  domain: "What counts as good evidence in this field, and which traps to watch for.",
  role: "What someone in this role knows, what they ask others, and what they can answer.",
};

/** A guide as the address names it: `goal`, `role` for the list of roles, or `role:dev`. */
export const addressOf = ({ topic, id }: WhichGuide) => (id ? `${topic}:${id}` : topic);

export function guideAt(address = ""): WhichGuide {
  const [word, id] = address.split(":");
  return { topic: TABS.find(({ topic }) => topic === word)?.topic ?? "instructions", id };
}

/** The catalogue with the city's own domains, and with its own roles offered in its domain. */
export function withOwn(shipped: Catalogue, guides: GuideTitle[], domain: string): Catalogue {
  const own = (wanted: GuideTopic, known: { id: string }[]) =>
    guides.flatMap(({ topic, id, name, summary }) =>
      topic === wanted && id && !known.some((one) => one.id === id) ? [{ id, name, summary }] : [],
    );
  const roles = own("role", shipped.roles);
  const domains = own("domain", shipped.domains).map((one) => ({ ...one, roles: [], team: [] }));
  return {
    roles: [...shipped.roles, ...roles],
    domains: [...shipped.domains, ...domains].map((one) =>
      one.id === domain ? { ...one, roles: [...one.roles, ...roles.map(({ id }) => id)] } : one,
    ),
  };
}

const LONGEST_SLUG = 80;

/** What the core calls its unsaved text. */
export const draftNameOf = ({ topic, id }: WhichGuide) =>
  [topic, id].filter(Boolean).join("-").slice(0, LONGEST_SLUG);
