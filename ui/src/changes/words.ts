import type {
  ChangedFile,
  ChangeKind,
  ConversationId,
  UndoReport,
  UndoState,
} from "../bus/protocol.generated";
import { counted, type Badge } from "../kit/words";

export const KINDS: Record<ChangeKind, string> = {
  added: "Added",
  changed: "Changed",
  removed: "Removed",
  moved: "Moved",
};

export const STATES: Record<UndoState, Badge | undefined> = {
  possible: undefined,
  impossible: { text: "Cannot be undone", tone: "plain" },
  undone: { text: "Undone", tone: "good" },
  kept_both: { text: "Kept both", tone: "warn" },
  kept: { text: "Kept", tone: "warn" },
  failed: { text: "Not undone", tone: "bad" },
};

/** A file that was kept may since have been put back as the turn left it. */
export const mayUndo = (state: UndoState) => state !== "undone" && state !== "impossible";

/** Whether a row's path is a file now, as far as the change tells. */
export function isThere({ item, kind, undo }: ChangedFile): boolean {
  if (item !== "file") return false;
  return kind === "changed" || (kind === "removed") === (undo === "undone");
}

/** What was removed comes first, since that is what the owner would miss. */
export function heading(files: number, removed: number): string {
  if (files === 0) return "Changed no file";
  if (removed === 0) return `Changed ${counted(files, "file")}`;
  const rest = files > removed ? ` and changed ${files - removed}` : "";
  return `Removed ${counted(removed, "file")}${rest}`;
}

export function result({ undone, notUndone }: UndoReport, way: "undo" | "redo" = "undo"): string {
  const now = way === "undo" ? "back as before" : "put back";
  const done = `${counted(undone, "file")} ${undone === 1 ? "is" : "are"} ${now}.`;
  if (notUndone === 0) return undone === 0 ? "That was done already." : done;
  const rest = `${counted(notUndone, "file")} ${notUndone === 1 ? "was" : "were"} left as found: the list says why.`;
  return undone === 0 ? rest : `${done} ${rest}`;
}

const OCCASIONS: Record<string, string> = {
  committee: "for a committee",
  task: "for a task",
  motion: "for a debate",
  handoff: "for a handover",
  amendment: "for a change to the rules",
  road: "for a letter",
};

export const occasion = (conversation: ConversationId) =>
  OCCASIONS[conversation.split(":")[0] ?? ""] ?? "in a conversation";

/** A text in three parts, of which only the middle one differs from `other`, in whole words. */
export function contrast(text: string, other: string): [string, string, string] {
  const mine = text.split(/(\s+)/);
  const theirs = other.split(/(\s+)/);
  const shortest = Math.min(mine.length, theirs.length);
  let head = 0;
  while (head < shortest && mine[head] === theirs[head]) head++;
  let tail = 0;
  while (head + tail < shortest && mine.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const part = (from: number, to?: number) => mine.slice(from, to).join("");
  return [part(0, head), part(head, mine.length - tail), part(mine.length - tail)];
}
