import type { BusEvent, Entry, EntryBody } from "../bus/protocol.generated";

export type Growth = Pick<Extract<BusEvent, { type: "entryGrew" }>, "id" | "revision" | "text">;
export type ToolUse = Entry & { body: Extract<EntryBody, { type: "tool" }> };

/** Replies and events may cross on the way, so the later revision of an entry always wins. */
export function merge(entries: Entry[], more: Entry[]): Entry[] {
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  for (const entry of more) {
    if (entry.revision > (byId.get(entry.id)?.revision ?? -1)) byId.set(entry.id, entry);
  }
  return [...byId.values()].sort((a, b) => a.id - b.id);
}

/** Gives nothing if some text was missed, and the conversation must be read again. */
export function grow(entries: Entry[], { id, revision, text }: Growth): Entry[] | undefined {
  const index = entries.findLastIndex((entry) => entry.id === id);
  const entry = entries[index];
  if (entry && entry.revision >= revision) return entries;
  if (entry?.body.type !== "said" || entry.revision !== revision - 1) return undefined;
  const body = { ...entry.body, text: entry.body.text + text };
  return entries.with(index, { ...entry, revision, body });
}

/** The failure that ends a conversation, and whether it left a question or an answer unmet. */
export function lastFailure(entries: Entry[]) {
  const last = entries.findLast(({ body }) => !["receipt", "changed"].includes(body.type));
  if (last?.body.type !== "failed") return undefined;
  const sent = entries.findLast(({ body }) => body.type === "received")?.body;
  const isTalk = sent?.type === "received" && ["question", "answer"].includes(sent.kind);
  const { error } = last.body;
  // A refused write need not have failed its turn.
  return { id: last.id, error, isUnmet: isTalk && error.code !== "write_refused" };
}

/** An entry, with the run of tool uses that it begins. */
export type Passage = { entry: Entry; tools: ToolUse[] };

export function passages(entries: Entry[]): Passage[] {
  const all: Passage[] = [];
  for (const entry of receiptsLast(entries)) {
    const last = all.at(-1);
    if (!isToolUse(entry)) all.push({ entry, tools: [] });
    else if (last?.tools.length) last.tools.push(entry);
    else all.push({ entry, tools: [entry] });
  }
  return all;
}

/** A receipt is entered when its first line is known, and shown after its turn's words and steps. */
function receiptsLast(entries: Entry[]): Entry[] {
  const ordered: Entry[] = [];
  for (const entry of entries) {
    const isWork = ["said", "tool", "committee", "remembered"].includes(entry.body.type);
    ordered.splice(isWork && ordered.at(-1)?.body.type === "receipt" ? -1 : Infinity, 0, entry);
  }
  return ordered;
}

function isToolUse(entry: Entry): entry is ToolUse {
  return entry.body.type === "tool";
}
