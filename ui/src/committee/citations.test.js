import { expect, test } from "vitest";
import { pieces } from "./citations";

const cited = (evidence, ...references) =>
  pieces(
    evidence,
    references.map((reference) => ({ reference })),
  ).map(({ text, citation }) => (citation ? [text] : text));

test("evidence is cut at its references, whatever characters they have", () => {
  expect(cited("See docs/plan (v2)+.md:4, twice.", "docs/plan (v2)+.md:4", "other/a.md:1")).toEqual(
    ["See ", ["docs/plan (v2)+.md:4"], ", twice."],
  );
});

test("one line's citation does not vouch for another", () => {
  expect(cited("a/b.md:1 a/b.md:12 a/b.md:13 a/b.md:1-9", "a/b.md:1", "a/b.md:12")).toEqual([
    ["a/b.md:1"],
    " ",
    ["a/b.md:12"],
    " a/b.md:13 a/b.md:1-9",
  ]);
});
