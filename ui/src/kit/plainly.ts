// A sentence of the core's, which agents and the command line also read, as the owner reads it.

import { NO_NAMES, type Names } from "./names";
import { withSystemsMeaning } from "./system";
import { capitalised } from "./words";

const THINGS =
  "task|committee|motion|handoff|amendment|routine|register|memory|letter|conversation|lesson|guardrail";
const ID = String.raw`\x60?(?:[a-z]+[-_]\w*\d\w*|\d{4}-\d\d-\d\d-[\w-]+)\x60?(?![\w/-]|\.\w)`;

/** What is left for Details. */
const FOLDS: [RegExp, string][] = [
  [/\s*(?:(?:It last|It|Git|gh) said|Its log ends):[\s\S]*/, ""],
  [/ \((?:HTTP \d+|exit (?:status|code): \d+|signal: .*?\))\)/g, ""],
  [/exited with code -?\d+/g, "failed"],
  [/: [^:]*(?::[^:]*)? at line \d+ column \d+/g, ""],
  [/, or `agents-city[^`]*`,/g, ""],
  [/,? or (?:\w+ ){0,4}`(?:agents-city|git) [^`]*`/g, ""],
  [/(?<=, )run `agents-city core stop`/g, "restart the computer"],
  [/(?<=^Sign in) with `[^`]*`/, ""],
  [new RegExp(String.raw`\bno (${THINGS}) ${ID}(?: that you can see)?`, "g"), "no such $1"],
  [new RegExp(String.raw`(?<=^|\. )(?=[A-Z])(${THINGS}) ${ID}`, "gi"), "That $1"],
  [new RegExp(String.raw`(?<= )(?<!That )(${THINGS}) ${ID}`, "g"), "that $1"],
  [/^delib_\w+/, "That"],
  [/ is called "city_\w+"/, " like that was found"],
];

/** A sentence that only someone with a terminal or an agent's tools could act on. */
const NOT_FOR_THE_OWNER =
  /`(?:agents-city|git|relay|--|[a-z]+_[a-z]+`)|\b[Ll]eave `\w+` out|^List the |mount\/(?:path|folder)|\b(?:its|their) (?:ids?|slug)\b/;

/** The screens' word for each of the core's. */
const WORDS: Record<string, string> = {
  "a runtime": "an AI app",
  runtime: "AI app",
  "mount it": "add it as a folder",
  "mount that": "add that as a folder",
  mounted: "given to an agent",
  mount: "folder",
  domain: "line of work",
  motion: "debate",
  handoff: "handover",
  guardrail: "standing check",
  "an amendment": "a change to the rules",
  amendment: "change to the rules",
  constitution: "city rules",
  worktree: "task’s own copy",
  ledger: "history",
  "the router": "the city",
  "the core": "City Hall",
  "the owner can": "you can",
  "the owner may": "you may",
  "the owner has": "you have",
};
/** A capital on any but an article may be somebody's name, such as an agent called Ledger. */
const SPELLINGS = Object.keys(WORDS).flatMap((it) =>
  /^(?:an?|the) /.test(it) ? [it, capitalised(it)] : [it],
);
const WORD = new RegExp(
  String.raw`(?<![\w/\\.-])(${SPELLINGS.join("|")})(s?)(?![\w/\\-]|\.\w)`,
  "g",
);
/** Names, paths and other people's words, which stay as they are. */
const QUOTED = /(`[^`]*`|“[^”]*”|"[^"]*"|(?<= said: ).*)/;

function everyday(text: string): string {
  return text.replace(WORD, (_, word: string, plural: string) => {
    const ours = (WORDS[word.toLowerCase()] ?? word).replace(/(?= of | to the |$)/, plural);
    return word === word.toLowerCase() ? ours : capitalised(ours);
  });
}

const cut = (text: string) =>
  withSystemsMeaning(FOLDS.reduce((it, [sign, rest]) => it.replace(sign, rest), text))
    .replace(/(?<=^That |\. That )[A-Z]/g, (letter) => letter.toLowerCase())
    .split(/(?<=[.?!]\s)(?=[A-Z`])/);
const isForTheOwner = (sentence: string) => !NOT_FOR_THE_OWNER.test(sentence);

/** What happened, without what belongs under Details. Its first sentence always stays. */
export const folded = (text: string) =>
  cut(text)
    .filter((sentence, at) => at === 0 || isForTheOwner(sentence))
    .join("")
    .trim();

/** The advice that can be followed in the app, which may be none. */
export const followable = (hint: string) => cut(hint).filter(isForTheOwner).join("").trim();

export function plainly(text: string, names: Names = NO_NAMES): string {
  const parts = folded(text).split(QUOTED);
  const said = parts.map((part, at) => {
    if (at % 2 === 0) return everyday(part).replaceAll("`", "");
    if (!part.startsWith("`")) return part.replaceAll("`", "");
    const written = part.slice(1, -1);
    return names.of(written) ?? `“${written}”`;
  });
  return said.join("");
}
