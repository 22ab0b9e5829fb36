import type { ChronicleLine } from "../bus/protocol.generated";
import { PRIORITY } from "../handoffs/words";

/** The ledger's verbs are those of Polis Protocol, where a task is a contract. */
const PHRASES = new Map([
  ["founded polis", "started the history"],
  ["adopted polis", "took in a project's history"],
  ["migrated polis", "brought the history's files up to date"],
  ["registered citizen", "welcomed"],
  ["removed citizen", "saw off"],
  ["updated card", "changed the strengths of"],
  ["routed contract", "gave out"],
  ["imported contract", "found in the history's files"],
  ["failed contract", "found fault with"],
  ["returned contract", "sent back"],
  ["stalled contract", "saw no progress on"],
  ["requested review", "asked for a review of"],
  ["requested check", "asked for a check of"],
  ["requested changes", "asked for changes to the plan for"],
  ["rejected review", "rejected the plan for"],
  ["signed off", "signed off the plan for"],
  ["asked again", "asked again for"],
  ["overrode routing", "chose another agent for"],
  ["reserved paths", "reserved files"],
  ["released paths", "released files"],
  ["declined edit", "undid an edit to the history's files"],
  ["changed routing", "changed how tasks are given out"],
  ["rewrote constitution", "edited the city rules"],
  ["proposed amendment", "proposed a change to the rules:"],
  ["voted on amendment", "voted on"],
  ["ratified amendment", "put in force"],
  ["rejected amendment", "rejected"],
  ["expired amendment", "ran out of time for"],
  ["repealed amendment", "undid"],
  ["raised motion", "started a debate"],
  ["spoke on motion", "spoke in a debate"],
  ["voted on motion", "voted in a debate"],
  ["went on with motion", "went on with a debate"],
  ["adopted motion", "adopted a proposal"],
  ["rejected motion", "rejected a proposal"],
  ["sent handoff", "sent a handover"],
  ["closed handoff", "answered a handover"],
  ["left note", "left a note"],
  ["filed lesson", "noted the lesson"],
  ["claimed contract", "took on"],
  ["submitted contract", "handed in"],
  ["settled contract", "finished"],
  ["abandoned contract", "dropped"],
  ["ran guardrails", "ran the standing checks for"],
  ["opened worktree", "made a copy to work in for"],
  ["merged branch", "accepted the changes of"],
  ["kept branch", "kept apart the changes of"],
  ["discarded branch", "discarded the changes of"],
  ["pushed branch", "sent off the changes of"],
  ["removed worktree", "cleared away the copy for"],
]);

/** `name` is what the line is about, which ends the sentence. */
export function phrase({ verb, subject, matter, imported }: ChronicleLine) {
  const known = imported ? undefined : PHRASES.get(verb);
  const said = known ?? verb.replace(/ contract$/, "").replace(/ guardrail$/, " a standing check");
  const words = !subject && verb.endsWith(" contract") ? `${said} a task` : said;
  if (subject) return { words, name: subject };
  const [, start, thing] = /^(.*) (\S+)$/.exec(words) ?? [];
  const leadsOn = matter && matter.type !== "ledger" && start && thing;
  return leadsOn ? { words: start, name: thing } : { words };
}

/** Their notes name git's branches. */
const OF_GIT = / (worktree|branch)$/;
/** Their notes are the core's own, and name agents by their ids. */
const OF_AGENTS =
  /^((routed|assigned) contract|overrode routing|requested (review|check)|left note|sent handoff|(spoke on|voted on|went on with) motion)$/;
const PRIORITIES = new Map(
  Object.entries(PRIORITY).map(([term, { text }]) => [term, text.toLowerCase()]),
);
const OF_PATHS = /^(reserved|released) paths$/;
const HOLDER = / \(held by ([^\s()]+)( until [a-z ]+)?\)$/;
const OF_SCORES = /^(failed|settled) contract$/;

type NoteNames = {
  /** Nothing, for a word that is no agent's id. */
  agent: (word: string) => string | undefined;
  /** Whether or not it is still in the city. */
  holder: (slug: string) => string;
  path: (written: string) => string;
};

export function noteOf({ verb, note, imported }: ChronicleLine, names: NoteNames): string {
  if (imported) return note;
  if (OF_GIT.test(verb)) return "";
  if (OF_PATHS.test(verb)) {
    const [, holder, until = ""] = HOLDER.exec(note) ?? [];
    const paths = note.replace(HOLDER, "").split(", ").map(names.path).join(", ");
    if (!holder) return paths;
    return `${paths} (held by ${holder === "owner" ? "you" : names.holder(holder)}${until})`;
  }
  if (OF_SCORES.test(verb)) {
    return note
      .replace(/^(pass|fail)\b/, "$1ed")
      .replace(/quality (\d)/, "scored $1 of 5")
      .replace("unverified", "not checked");
  }
  if (!OF_AGENTS.test(verb)) return note;
  return note.replace(
    /[\p{L}\p{N}_-]+/gu,
    (word) => names.agent(word) ?? PRIORITIES.get(word) ?? word,
  );
}

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });

export function byDay(lines: ChronicleLine[]): [string, ChronicleLine[]][] {
  const days = new Map<string, ChronicleLine[]>();
  for (const line of lines) {
    const day = DAY.format(new Date(line.at));
    days.set(day, days.get(day) ?? []);
    days.get(day)?.push(line);
  }
  const today = DAY.format(new Date());
  return [...days].map(([day, held]) => [day === today ? "Today" : day, held]);
}
