/** The mount in which an agent has the files that it was sent. */
const ATTACHED = "attached(?:-\\d+)?";

const NUMBERS = String.raw`\d+(?:[-–]\d+)?`;
const CELL = String.raw`\$?[A-Z]{1,3}\$?\d+`;
const PLACE = [
  String.raw`(?:'[^'\n]{1,40}'|[^\s!:][^\n!:]{0,30})!${CELL}(?::${CELL})?`,
  `(?:page|paragraph|slide|picture|message|line)s? ${NUMBERS}`,
  NUMBERS,
].join("|");
const HOLDER = String.raw`(?:\.(?:zip|eml|msg|mht|mhtml|ZIP|EML|MSG)|message \d+):`;
/** An attachment, a file in an archive, or a message of a mailbox. */
const INNER = String.raw`(?:message \d+|(?<=${HOLDER})[^\s:"“”][^\n:"“”]{0,200}?\.\w{1,8})`;

/** The source of a pattern for `mount/path:place`, or for a file's path alone, in these mounts. */
export function citationPattern(mounts: string[]): string {
  const mount = `(?:${[ATTACHED, ...new Set(mounts)].join("|")})`;
  // A path may have spaces only if its end shows, and never runs on into the next one.
  const spaced = String.raw`/(?:(?!\s${mount}/)[^\n:"“”]){1,300}?\.\w{1,8}`;
  const unspaced = String.raw`/[^\s:]{1,300}`;
  const within = String.raw`(?:(?![^\n:]*\s${mount}/)${INNER}:){0,6}`;
  const placed = `(?:${spaced}|${unspaced})?:${within}(?:${PLACE})`;
  const alone = String.raw`/[^\s:]{0,300}\.\w{1,8}(?![\w/])`;
  return String.raw`(?<![\w/.-])${mount}(?:${placed}|${alone})`;
}
