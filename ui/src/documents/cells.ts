/** What the core writes beside a cell's text, as the document formats' page lists it. */
const REMARK =
  /\s*\[(value|comment(?: by [^:\]]*)?|text box|hidden row|hidden under a merged cell)(?:: ((?:[^[\]]|\[[^\]]*\])*))?\]\s*/g;
const STRUCK = /\[struck: ([^\]]*)\]/;

/** A cell as its sheet shows it, with all else that is known of it as a note. */
export function displayed(cell: string) {
  const remarks = [...cell.matchAll(REMARK)];
  const text = cell.replace(REMARK, " ").trim();
  return {
    /** Each second one is struck. */
    parts: text.split(STRUCK),
    note: remarks.map(([, what, says]) => (says ? `${what}: ${says}` : what)).join("\n"),
    hasRemark: remarks.some(([, what]) => what !== "value"),
    isNumber: /^[^\p{L}]*\d[^\p{L}]*$/u.test(text),
  };
}
