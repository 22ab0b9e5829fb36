// Folders in plain words.

import type { Access, FolderContents, Inspection } from "../bus/protocol.generated";
import { lazy } from "../kit/lazy";
import { listedInParts, nameAmong } from "../kit/words";

const NUMBER = lazy(() => new Intl.NumberFormat("en-GB"));
/** With more folders than this, a sentence counts the rest. */
const MOST_NAMED = 4;

const many = (count: number, noun: string) =>
  `${NUMBER().format(count)} ${noun}${count === 1 ? "" : "s"}`;

function holds({ files, documents, complete, onlineOnly, denied }: FolderContents): string[] {
  if (files === 0) return onlineOnly + denied === 0 && complete ? ["empty"] : [];
  const others = files - documents;
  const counts = [
    documents > 0 && many(documents, "document"),
    others > 0 && many(others, documents > 0 ? "other file" : "file"),
  ];
  return [(complete ? "" : "at least ") + counts.filter(Boolean).join(" and ")];
}

/** What a folder was recognised as, in short phrases. */
export function recognised({ kind, branch, contents }: Inspection): string[] {
  if (kind === "file") return ["a single file"];
  if (kind === "folder") return contents ? holds(contents) : [];
  return [
    `${kind === "worktree" ? "a copy of " : ""}a code project${branch ? ` (${branch})` : ""}`,
  ];
}

/** What the owner should know before an agent gets this folder. */
export function warnings({ whole, contents, protection }: Inspection): string[] {
  const { onlineOnly = 0, denied = 0 } = contents ?? {};
  const are = (count: number) => `${many(count, "item")} ${count === 1 ? "is" : "are"}`;
  return [
    whole &&
      `This is ${whole === "home" ? "your whole home folder" : "a whole disk"}, so the agent could read private things that have nothing to do with its work. Choose a smaller folder if you can.`,
    onlineOnly > 0 &&
      `${are(onlineOnly)} online only. Have your cloud app keep this folder on this computer, so that all of it can be searched.`,
    denied > 0 && `${are(denied)} locked by your system, and cannot be read.`,
    protection?.notes.length &&
      [
        ...protection.notes,
        protection.agreed
          ? "You have agreed that agents may change that."
          : "The agent can only read that, until you agree on its page.",
      ].join(" "),
  ].filter((warning) => typeof warning === "string");
}

export type Granted = { path: string; access: Access; whole?: Inspection["whole"] };
export type Phrase = { text: string; strong?: boolean };

function named(folders: Granted[], all: Granted[]): Phrase[] {
  const paths = all.map(({ path }) => path);
  const name = ({ path, whole }: Granted) =>
    whole === "home" ? "your whole home folder" : whole ? `all of ${path}` : nameAmong(path, paths);
  const names = folders.toSorted((a, b) => Number(!a.whole) - Number(!b.whole)).map(name);
  const rest = names.length > MOST_NAMED ? names.splice(MOST_NAMED - 1) : [];
  return listedInParts(rest.length > 0 ? [...names, `${rest.length} more`] : names).map(
    ({ type, value }) => ({ text: value, strong: type === "element" }),
  );
}

/** One sentence that says what an agent will be able to do with its folders. */
export function abilities(agent: string, folders: Granted[]): Phrase[] {
  const having = (access: Access) =>
    named(
      folders.filter((one) => one.access === access),
      folders,
    );
  const [reads, changes] = [having("read"), having("write")];
  const says = (text: string) => [{ text }];
  if (folders.length === 0)
    return says(`${agent} will be able to talk with you, and has no folders yet.`);
  return [
    says(`${agent} will be able to read `),
    reads,
    says(
      changes.length === 0
        ? ", but not change "
        : reads.length > 0
          ? ", and change "
          : "and change ",
    ),
    changes.length > 0 ? changes : says(folders.length === 1 ? "it" : "them"),
    says("."),
  ].flat();
}
