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
    label: "By expected quality (recommended)",
    hint: "Starts from the cards, and learns from results how far to believe them.",
  },
  {
    value: "epsilon",
    label: "Mostly the leader",
    hint: "The highest score wins, but now and then another is drawn by lot. Polis calls it epsilon.",
  },
  {
    value: "ucb",
    label: "The least tried first",
    hint: "An agent with few results gets a large head start. Polis calls it UCB.",
  },
  {
    value: "thompson",
    label: "By a weighted draw",
    hint: "Chance counts for less as results come in. Polis calls it Thompson.",
  },
];

/** As the core spells a tag. */
export const asTag = (text: string) => text.trim().toLowerCase();

export const tagsIn = (text: string) => [...new Set(text.split(",").map(asTag).filter(Boolean))];
