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

/** Only what the runtimes reported. */
export function used(spend: Spend): string {
  const parts = [counted(spend.turns, "turn")];
  if (spend.tokens !== null) parts.push(`${figure(spend, "tokens")} tokens`);
  if (spend.cost !== null) parts.push(`${figure(spend, "cost")} estimated`);
  return parts.join(" · ");
}
