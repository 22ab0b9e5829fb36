import type { ChronicleLine } from "../bus/protocol.generated";

/** The ledger's verbs are those of Polis Protocol, where a task is a contract. */
const PHRASES = new Map([
  ["founded polis", "started the ledger"],
  ["adopted polis", "adopted a project's ledger"],
  ["migrated polis", "brought the ledger up to date"],
  ["registered citizen", "welcomed"],
  ["removed citizen", "saw off"],
  ["updated card", "changed the card of"],
  ["routed contract", "gave out"],
  ["imported contract", "found in the ledger's files"],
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
  ["declined edit", "undid an edit to the ledger"],
]);

/** `name` is what the line is about, which ends the sentence. */
export function phrase({ verb, subject, matter, imported }: ChronicleLine) {
  const known = imported ? undefined : PHRASES.get(verb);
  const words = known ?? verb.replace(/ contract$/, subject ? "" : " a task");
  if (subject) return { words, name: subject };
  const [, start, thing] = /^(.*) (\S+)$/.exec(words) ?? [];
  const leadsOn = matter && matter.type !== "ledger" && start && thing;
  return leadsOn ? { words: start, name: thing } : { words };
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
