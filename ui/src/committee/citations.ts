import type { Citation } from "../bus/protocol.generated";

export type Piece = { text: string; citation?: Citation };

/** Cuts some evidence at each reference that the core checked. */
export function pieces(evidence: string, citations: Citation[]): Piece[] {
  const byReference = new Map(citations.map((citation) => [citation.reference, citation]));
  if (byReference.size === 0) return [{ text: evidence }];
  // Longest first, and never in mid-number: `a.md:1` vouches for neither `a.md:12` nor `a.md:1-9`.
  const references = [...byReference.keys()].sort((a, b) => b.length - a.length).map(literally);
  return evidence
    .split(new RegExp(`(${references.join("|")})(?!-?\\d)`))
    .filter((text) => text)
    .map((text) => ({ text, citation: byReference.get(text) }));
}

function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
