// Where the citations of a text are, and what is said of each.

import type { Citation } from "../bus/protocol.generated";
import type { Mark } from "../kit/markdown";
import { NO_NAMES, type Names } from "../kit/names";
import { plainly } from "../kit/plainly";
import { isLetter, labelOf } from "../kit/reference";

export { isLetter, labelOf };

export function verdictOf({ found, unchecked, figure }: Citation): string {
  if (found) return "checked";
  if (unchecked) return "not checked";
  return figure?.value ? "wrong" : "not found";
}

/** What a citation or a figure is called. */
export const titleOf = ({ reference, figure }: Citation, names = NO_NAMES) =>
  figure ? figure.written || "A figure" : labelOf(names.path(reference));

/** Why it does not hold, as a sentence. */
export function reasonOf({ problem }: Citation): string {
  const why = plainly(problem.replace(/^(?:not found|not checked|wrong): /, "")).replace(/\.$/, "");
  return `${why.charAt(0).toUpperCase()}${why.slice(1)}.`;
}

function markOf(citation: Citation, index: number, end: number, names: Names): Mark {
  const { reference, found, unchecked, figure } = citation;
  const verdict = verdictOf(citation);
  const right = verdict === "wrong" ? `wrong, it is ${figure?.value}` : verdict;
  return {
    start: end - (figure?.mark ?? reference).length,
    end,
    label: figure ? "" : titleOf(citation, names),
    verdict: {
      text: found && !figure ? "" : right,
      tone: found ? "good" : unchecked ? "plain" : "bad",
    },
    title: found ? "Checked by City Hall. Show what is behind it." : reasonOf(citation),
    key: String(index),
  };
}

/**
 * A checked one's key is its index. `pattern` finds what else looks like a file or a citation, whose
 * key is its text.
 */
export function marksIn(
  text: string,
  citations: Citation[],
  pattern?: RegExp,
  names = NO_NAMES,
): Mark[] {
  const all: { mark: Mark; rank: number }[] = [];
  citations.forEach((citation, index) => {
    const { reference, found, figure } = citation;
    for (let at = text.indexOf(reference); at >= 0; at = text.indexOf(reference, at + 1)) {
      const end = at + reference.length;
      // `a.md:1` vouches for neither `a.md:12` nor `a.md:1-9`, nor for `other/a.md:1`.
      const runsOn = !figure && /^[-–]?\d/.test(text.slice(end, end + 2));
      if (runsOn || (found && !figure && /[A-Za-z0-9/]/.test(text.charAt(at - 1)))) continue;
      all.push({
        mark: markOf(citation, index, end, names),
        rank: 2 * reference.length + Number(!found),
      });
    }
  });
  all.sort((a, b) => a.mark.start - b.mark.start || b.rank - a.rank);
  const marks: Mark[] = [];
  for (const { mark } of all) if (mark.start >= (marks.at(-1)?.end ?? 0)) marks.push(mark);

  const others = [...(pattern ? text.matchAll(pattern) : [])].flatMap(({ 0: key, index }) => {
    const [start, end] = [index, index + key.length];
    if (marks.some((mark) => mark.start < end && start < mark.end)) return [];
    const mark = { start, end, key, label: names.path(key), title: "Show it in the file" };
    const verdict = { text: "not checked", tone: "plain" } as const;
    return [key.includes(":") ? { ...mark, label: labelOf(mark.label), verdict } : mark];
  });
  return [...marks, ...others].sort((a, b) => a.start - b.start);
}

/** For paper, where nothing can be pressed. */
export function forPrint(
  text: string,
  citations: Citation[],
  pattern?: RegExp,
  names = NO_NAMES,
): string {
  // An author cannot award the mark to itself.
  const own = (words: string) => words.replaceAll("[checked]", "[not checked]");
  let [printed, from] = ["", 0];
  for (const { start, end, label, key, verdict } of marksIn(text, citations, pattern, names)) {
    const citation = citations[Number(key)];
    const written = text.slice(start, end);
    // A backtick in it closes one that came before.
    const named = label && (written.includes("`") ? `${label}\`` : label);
    printed += own(text.slice(from, start) + (named || written));
    if (verdict) printed += ` [${citation ? verdictOf(citation) : verdict.text}]`;
    from = end;
  }
  const doubts = citations.filter(({ found }) => !found);
  const lines = doubts.map((it) => `- ${titleOf(it, names)}, ${verdictOf(it)}. ${reasonOf(it)}`);
  return [printed + own(text.slice(from)), lines.join("\n")].join("\n\n").trim();
}
