import type { Away, Spend } from "../bus/protocol.generated";
import { counted, listed } from "../kit/words";
import { figure } from "../usage/words";

export function headline({ answers, decisions, changes, failures }: Away): string {
  const files = changes.reduce((sum, { files, undone }) => sum + files - undone, 0);
  const decided = decisions.filter(({ status }) => status !== "cancelled").length;
  const counts: [number, string][] = [
    [answers.length, "answer"],
    [decided, "decision"],
    [decisions.length - decided, "cancelled committee"],
    [files, "changed file"],
    [failures.length, "failure"],
  ];
  return listed(counts.filter(([count]) => count > 0).map((one) => counted(...one)));
}

/** The token figures are on the Usage screen. */
export function used(spend: Spend): string {
  const parts = [`Agents worked ${spend.turns === 1 ? "once" : `${spend.turns} times`}`];
  if (spend.cost !== null) parts.push(`${figure(spend, "cost")} estimated`);
  return parts.join(" · ");
}
