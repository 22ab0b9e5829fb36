// Cuts Markdown into pieces that can each be parsed alone, without parsing any of it.

/** A piece ends at the first gap between blocks after this many characters. */
const USUAL = 8_000;
/** With no such gap, it ends before the line that would take it past this many. */
export const LONGEST = 16_000;

const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;
const UNDER_TABLE_HEAD = /^(?=.*\|)(?=.*-)[ |:-]+\r?\n$/;

/** A piece of one enormous line is shown as it was written. */
export type Piece = { text: string; literal: boolean };

/** Where a piece begins, and the code fence or table head that it must repeat. */
type Start = { at: number; fence: string; head: string };

/** Text that streams in is cut just as it would be whole, and only its end is looked at again. */
export class Cutter {
  #cut = "";
  #whole: Piece[] = [];
  #start: Start = { at: 0, fence: "", head: "" };

  pieces(text: string): Piece[] {
    if (!text.startsWith(this.#cut)) {
      this.#whole = [];
      this.#start = { at: 0, fence: "", head: "" };
    }
    for (;;) {
      const { at, fence, head } = this.#start;
      const { next, literal } = end(text, this.#start);
      const body = text.slice(at, next?.at);
      const piece = { text: literal ? body : (fence ? `${fence}\n` : head) + body, literal };
      if (!next) {
        this.#cut = text.slice(0, at);
        return [...this.#whole, piece];
      }
      this.#whole.push(piece);
      this.#start = next;
    }
  }
}

function end(text: string, start: Start): { next?: Start; literal: boolean } {
  const ahead = text.slice(start.at, start.at + LONGEST + 1);
  const inLine = start.at > 0 && text[start.at - 1] !== "\n";
  const lineEnd = ahead.indexOf("\n") + 1;
  if (inLine && lineEnd > 0) return { next: { ...start, at: start.at + lineEnd }, literal: true };
  if (lineEnd === 0 && ahead.length > LONGEST) {
    return { next: { ...start, at: start.at + breakIn(ahead) }, literal: true };
  }
  if (inLine) return { literal: true };

  let { fence, head } = start;
  let [length, previous] = [0, "-"];
  for (const line of ahead.split(/(?<=\n)/)) {
    const isGap = !fence && !previous.trim() && /^\S/.test(line);
    if ((isGap && length >= USUAL) || (length > 0 && length + line.length > LONGEST)) {
      return { next: { at: start.at + length, fence, head }, literal: false };
    }
    const mark = FENCE.exec(line)?.[1] ?? "";
    if (fence) fence = mark.startsWith(fence) && line.trim() === mark ? "" : fence;
    else if (mark || !line.trim()) [fence, head] = [mark, ""];
    else if (!head && UNDER_TABLE_HEAD.test(line)) head = previous + line;
    [length, previous] = [length + line.length, line];
  }
  const isFull = length > LONGEST;
  return { next: isFull ? { at: start.at + length, fence, head } : undefined, literal: false };
}

/** After a word if there is one, and never inside a character. */
function breakIn(line: string): number {
  const afterWord = line.lastIndexOf(" ", LONGEST - 1) + 1;
  if (afterWord > USUAL) return afterWord;
  return /[\udc00-\udfff]/.test(line.charAt(LONGEST)) ? LONGEST - 1 : LONGEST;
}
