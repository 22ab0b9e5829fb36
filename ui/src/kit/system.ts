// What the operating system means by its refusals.

type Meaning = { cause: string; advice?: string };

/** The numbers differ from system to system, so each is known by its words. */
const MEANINGS: [RegExp, Meaning][] = [
  [
    /read-only|write protected/i,
    { cause: "the disk is read-only", advice: "Use a disk that can be changed, then try again." },
  ],
  [
    /no space|not enough space|quota/i,
    { cause: "the disk is full", advice: "Make room on the disk, then try again." },
  ],
  [
    /no such file|cannot find the|not a directory/i,
    { cause: "a file or folder is missing", advice: "Put it back, or choose another." },
  ],
  [
    /denied|not permitted/i,
    {
      cause: "this computer does not allow it",
      advice: "Check that your account may use that file or folder, then try again.",
    },
  ],
  [/is a directory/i, { cause: "it is a folder, not a file", advice: "Choose a file." }],
  [/name too long/i, { cause: "the name is too long", advice: "Choose a shorter one." }],
  [/exists/i, { cause: "that name is taken", advice: "Choose another name." }],
  [
    /busy|another process|in use/i,
    { cause: "another program is using it", advice: "Close that program, then try again." },
  ],
  [/connect|network|unreachable|timed out|host/i, { cause: "there is no connection" }],
];
const UNKNOWN: Meaning = { cause: "this computer reported a fault" };

/** With the colon or the brackets that tie it to its sentence. */
const REFUSAL = /(?:: | (\())?([^:()\n]*) \(os error \d+\)(\)?)/;

const meaningOf = (words: string) => MEANINGS.find(([sign]) => sign.test(words))?.[1] ?? UNKNOWN;

export function systemsMeaning(text: string): Meaning | undefined {
  const words = REFUSAL.exec(text)?.[2];
  return words === undefined ? undefined : meaningOf(words);
}

export const withSystemsMeaning = (text: string) =>
  text.replace(
    new RegExp(REFUSAL, "g"),
    (_, opened: string | undefined, words: string, closed: string, at: number) =>
      `${at > 0 ? ": " : ""}${meaningOf(words).cause}${opened ? "" : closed}`,
  );
