import type { BudgetStatus, DaySpend, Spend } from "../bus/protocol.generated";
import { lazy } from "../kit/lazy";

export const MEASURES = ["turns", "tokens", "cost"] as const;
export type Measure = (typeof MEASURES)[number];

export const NAMES: Record<Measure, string> = {
  turns: "Turns",
  tokens: "Tokens",
  cost: "Estimated cost",
};

export const MEANINGS: Record<Measure, string> = {
  turns: "A turn is one agent’s go at one message.",
  tokens: "Tokens count what is read and written: about 700 to a page.",
  cost: "The AI app’s own estimate. It is not a bill.",
};

const WHOLE = lazy(() => new Intl.NumberFormat("en-US"));
const ROUGH = lazy(
  () => new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 }),
);
const DOLLARS = lazy(() => new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" }));
const DAY = lazy(
  () => new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" }),
);

export function amount(measure: Measure, value: number): string {
  if (measure === "cost") return value > 0 && value < 0.005 ? "<$0.01" : DOLLARS().format(value);
  // Setting up a format is a tenth of the work of the first screen, which seldom needs one.
  if (Number.isInteger(value) && value < 1000) return String(value);
  return (measure === "tokens" ? ROUGH : WHOLE)().format(value);
}

/** The turns whose runtime did not report this measure. */
export function leftOut(spend: Spend, measure: Measure): number {
  return { turns: 0, tokens: spend.turnsWithoutTokens, cost: spend.turnsWithoutCost }[measure];
}

export function figure(spend: Spend, measure: Measure): string {
  const value = spend[measure];
  if (value === null) return spend.turns === 0 ? "None" : "Unknown";
  return `${leftOut(spend, measure) > 0 ? "At least " : ""}${amount(measure, value)}`;
}

export const isLimited = ({ limits }: BudgetStatus) => MEASURES.some((measure) => limits[measure]);

function share({ today, limits }: BudgetStatus, measure: Measure): number {
  const limit = limits[measure];
  return limit ? (today[measure] ?? 0) / limit : -1;
}

/** The limit that today's use is nearest to. */
export function tightest(budget: BudgetStatus): Measure {
  return MEASURES.reduce((a, b) => (share(budget, b) > share(budget, a) ? b : a));
}

/** Whether the owner has let the city go on past today's budget. */
export function isExtended(budget: BudgetStatus): boolean {
  return share(budget, tightest(budget)) > budget.used + 1e-6;
}

/** The limit of one measure, in words. */
export function limitOf(budget: BudgetStatus, measure: Measure): string {
  const limit = budget.limits[measure];
  if (!limit) return "No limit";
  const daily = `Up to ${amount(measure, limit)} a day`;
  return isExtended(budget) ? `${daily}, and the extra that you allowed` : daily;
}

export function percent(used: number): string {
  const whole = Math.min(100, Math.floor(used * 100 + 1e-6));
  return whole === 0 && used > 0 ? "<1%" : `${whole}%`;
}

export const dayName = (day: string) => DAY().format(new Date(day));

/** Each of the last `count` days, oldest first, with its use if it had any. */
export function calendar(used: DaySpend[], count: number, now: Date) {
  return Array.from({ length: count }, (_, index) => {
    const date = Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() - (count - 1 - index));
    const day = new Date(date).toISOString().slice(0, 10);
    return { day, spend: used.find((one) => one.day === day) };
  });
}
