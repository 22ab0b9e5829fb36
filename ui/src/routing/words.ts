import type { CostClass, RoutingPolicy } from "../bus/protocol.generated";
import type { Option } from "../kit/words";

export const BEST = 5;

export const RATINGS = ["Weak", "Fair", "Able", "Strong", "Expert"];

export const COSTS: Option<CostClass>[] = [
  { value: "low", label: "Low" },
  { value: "medium", label: "Medium" },
  { value: "high", label: "High" },
];

export const POLICIES: Option<RoutingPolicy>[] = [
  {
    value: "bayes",
    label: "Whoever should do it best (recommended)",
    hint: "It starts from what you say each is good at, and learns from their results.",
  },
  {
    value: "epsilon",
    label: "Mostly the favourite",
    hint: "Now and then another is drawn by lot.",
  },
  {
    value: "ucb",
    label: "The least tried first",
    hint: "An agent with few results gets a large head start.",
  },
  {
    value: "thompson",
    label: "By lot, leaning to the best",
    hint: "Chance counts for less as results come in.",
  },
];

/** As the core spells a tag. */
export const asTag = (text: string) => text.trim().toLowerCase();

export const tagsIn = (text: string) => [...new Set(text.split(",").map(asTag).filter(Boolean))];
