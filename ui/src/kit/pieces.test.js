import { expect, test } from "vitest";
import { render } from "./markdown";
import { Cutter, LONGEST } from "./pieces";

const SHAPES = {
  paragraphs: "A paragraph with **bold** words.\n\n".repeat(3000),
  code: "````js\n" + "let a = `*b*`;\n\n```\n".repeat(5000) + "````\nThe **end**",
  table: "| A | B |\n|---|---|\n" + `| one | ${"two ".repeat(200)}|\n`.repeat(100),
  words: "one *word* ".repeat(9000) + "\nThe end",
  emoji: "a" + "😀".repeat(50_000),
};

function shown(text) {
  const element = document.createElement("div");
  element.innerHTML = new Cutter()
    .pieces(text)
    .map((piece) => render(piece))
    .join("");
  return element;
}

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

test("a code block and a table go on in the next piece, and a long line loses nothing", () => {
  const code = shown(SHAPES.code);
  expect([...code.querySelectorAll("p")].map((it) => it.innerHTML)).toEqual([
    "The <strong>end</strong>",
  ]);
  expect(code.textContent.split("let a")).toHaveLength(5001);
  expect(shown(SHAPES.table).querySelectorAll("td")).toHaveLength(200);
  expect(shown(SHAPES.emoji).textContent).toBe(SHAPES.emoji);
});
