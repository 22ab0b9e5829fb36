import type { Fate, WorkplaceJob } from "../bus/protocol.generated";
import type { Badge } from "../kit/words";

export const JOBS: Record<WorkplaceJob, string> = {
  open: "Making the task’s own copy of your folder",
  set_up: "Running the set-up command",
  bring_in: "Bringing in the latest changes",
  save: "Saving the work",
  guardrails: "Running the standing checks",
  remove: "Tidying up",
};

export const VERSION_HINT = "The name of a git branch. Leave it empty for the one that you are on.";

export function badgeOf(fate: Fate): Badge {
  if (fate.type === "merged") return { text: "Accepted", tone: "good" };
  if (fate.type === "kept") return { text: "Kept apart", tone: "plain" };
  if (fate.type === "discarded") return { text: "Discarded", tone: "plain" };
  if (fate.pullRequest) return { text: "Sent for review", tone: "good" };
  return { text: "Sent", tone: "accent" };
}

export type Line = {
  kind: "added" | "removed" | "same" | "gap";
  /** In the file as it was for a removed line, and otherwise as it is. */
  number?: number;
  text: string;
};

/** The lines of one file's patch, without git's headings. */
export function linesOf(patch: string): Line[] {
  const lines: Line[] = [];
  let at: { before: number; after: number } | undefined;
  for (const line of patch.split("\n")) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)\S* @@ ?(.*)/.exec(line);
    const text = line.slice(1);
    if (hunk) {
      at = { before: Number(hunk[1]), after: Number(hunk[2]) };
      if (at.after > 1) lines.push({ kind: "gap", text: hunk[3] ?? "" });
    } else if (line.startsWith("diff ")) {
      at = undefined;
    } else if (at && line.startsWith("+")) {
      lines.push({ kind: "added", number: at.after++, text });
    } else if (at && line.startsWith("-")) {
      lines.push({ kind: "removed", number: at.before++, text });
    } else if (at && line.startsWith(" ")) {
      at.before++;
      lines.push({ kind: "same", number: at.after++, text });
    }
  }
  return lines;
}
