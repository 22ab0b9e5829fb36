// @vitest-environment node

import { expect, test } from "vitest";
import { Cutter, LONGEST } from "./pieces";

const SHAPES = {
  paragraphs: "A paragraph with **bold** words.\n\n".repeat(3000),
  code: "````js\n" + "let a = `*b*`;\n\n```\n".repeat(5000) + "````\nThe **end**",
  table: "| A | B |\n|---|---|\n" + `| one | ${"two ".repeat(200)}|\n`.repeat(100),
  words: "one *word* ".repeat(9000) + "\nThe end",
  emoji: "a" + "😀".repeat(50_000),
};

const texts = (whole) => new Cutter().pieces(whole).map(({ text }) => text);

test.each(Object.keys(SHAPES))("streamed %s are cut as if whole, into small pieces", (shape) => {
  const [text, cutter] = [SHAPES[shape], new Cutter()];
  const first = cutter.pieces(text.slice(0, 40_000))[0];
  for (let end = 40_000; end < text.length; end += 997) cutter.pieces(text.slice(0, end));
  const pieces = cutter.pieces(text);
  expect(pieces).toEqual(new Cutter().pieces(text));
  expect(pieces[0]).toBe(first);
  expect(pieces.every((piece) => piece.text.length < LONGEST + 50)).toBe(true);
  expect(pieces.every((piece) => piece.text.isWellFormed())).toBe(true);
  expect(cutter.pieces("Other")).toEqual([{ text: "Other", literal: false }]);
});

test("a code block goes on in the next piece, until its own fence ends it", () => {
  const pieces = texts(SHAPES.code);
  expect(pieces.every((piece) => piece.startsWith("````"))).toBe(true);
  expect(pieces.join("").split("let a")).toHaveLength(5001);
  expect(texts(`${SHAPES.code}\n\n${SHAPES.paragraphs}`).at(-1)).toMatch(/^A paragraph/);
});

test("a table's head is repeated in each piece", () => {
  const pieces = texts(SHAPES.table);
  expect(pieces.every((piece) => piece.startsWith("| A | B |\n|---|---|\n| one"))).toBe(true);
  expect(pieces.join("").split("| one")).toHaveLength(101);
});

test.each(["paragraphs", "words", "emoji"])("%s lose nothing", (shape) => {
  expect(texts(SHAPES[shape]).join("")).toBe(SHAPES[shape]);
});
