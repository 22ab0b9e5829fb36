import { expect, test } from "vitest";
import { grow, lastFailure, merge, passages } from "./entries";

const said = (id, revision, text) => ({ id, revision, body: { type: "said", text } });
const tool = (id) => ({ id, revision: 0, body: { type: "tool" } });

test("a slow reply does not undo newer text, and earlier entries go first", () => {
  const known = [said(3, 2, "Hello there")];
  expect(merge(known, [said(3, 1, "Hello"), said(1, 0, "First")])).toEqual([
    said(1, 0, "First"),
    said(3, 2, "Hello there"),
  ]);
  expect(merge(known, [said(3, 3, "Rewritten")])).toEqual([said(3, 3, "Rewritten")]);
});

test("text that follows on is added once", () => {
  const growth = { id: 1, revision: 2, text: " there" };
  const grown = grow([said(1, 1, "Hello"), tool(2)], growth);
  expect(grown).toEqual([said(1, 2, "Hello there"), tool(2)]);
  expect(grow(grown, growth)).toBe(grown);
});

test("a missed revision or an unknown entry is a gap", () => {
  expect(grow([said(1, 1, "Hello")], { id: 1, revision: 3, text: "!" })).toBeUndefined();
  expect(grow([], { id: 1, revision: 1, text: "!" })).toBeUndefined();
});

test("each run of tool uses is folded into one passage", () => {
  const folded = passages([tool(1), tool(2), said(3, 0, "So"), tool(4)]);
  expect(folded.map(({ entry, tools }) => [entry.id, tools.length])).toEqual([
    [1, 2],
    [3, 0],
    [4, 1],
  ]);
});

test("a receipt is shown after the words and steps of its turn, and does not part the steps", () => {
  const types = ["received", "tool", "receipt", "tool", "said", "received", "said"];
  const shown = passages(types.map((type, index) => ({ id: index + 1, body: { type } })));
  expect(shown.map(({ entry }) => entry.id)).toEqual([1, 2, 5, 3, 6, 7]);
});

const BODIES = {
  asked: { type: "received", kind: "question" },
  news: { type: "received", kind: "task.news" },
  failed: { type: "failed", error: { code: "signed_out" } },
  ...Object.fromEntries(["tool", "receipt", "notice"].map((type) => [type, { type }])),
};
const story = (words) =>
  words
    .split(" ")
    .map((text, index) => ({ id: index + 1, body: BODIES[text] ?? { type: "said", text } }));

test("only a failure that ends its conversation is still open", () => {
  expect(lastFailure(story("asked tool failed receipt"))).toMatchObject({ id: 3, isUnmet: true });
  expect(lastFailure(story("asked A news failed"))).toMatchObject({ isUnmet: false });
  expect(lastFailure(story("asked failed A"))).toBeUndefined();
  expect(lastFailure([])).toBeUndefined();
});
