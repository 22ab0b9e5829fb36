// A change to the city rules, as it is read. Markdown proper is not used: it draws nothing for some
// lines, such as a link's definition, and no word that agents add may hide.

type Stretch = { text: string; style?: "strong" | "em" | "code" };
export type Line = { sign: string; stretches: Stretch[] };

/** Only a pair of file names before the first change is left out. */
const FILE_NAMES = /^(?:(?:```|diff |index ).*\r?\n|\r?\n)*--- .*\r?\n\+\+\+ .*/;
const HEADING = /^#{1,6}\s+(?=\S)/;
const MARKED = /(`[^`]+`|\*\*[^*]+\*\*|(?<![\w*])\*[^*\s](?:[^*]*[^*\s])?\*(?![\w*]))/;

function stretchesOf(written: string): Stretch[] {
  const style = HEADING.test(written) ? "strong" : undefined;
  const line = written.replace(HEADING, "").replace(/^[-*+]\s+(?=\S)/, "• ");
  const stretches = line.split(MARKED).map((text, at): Stretch => {
    if (at % 2 === 0) return { text, style };
    if (text.startsWith("**")) return { text: text.slice(2, -2), style: "strong" };
    return { text: text.slice(1, -1), style: text.startsWith("`") ? "code" : "em" };
  });
  return stretches.filter(({ text }) => text);
}

export function linesOf(diff: string): Line[] {
  const all = diff.replace(FILE_NAMES, "").split("\n");
  return all
    .filter((line) => /^[-+ ]\s*\S/.test(line))
    .map((line) => ({ sign: line.charAt(0), stretches: stretchesOf(line.slice(1).trim()) }));
}
