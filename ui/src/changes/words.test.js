import { expect, test } from "vitest";
import { contrast, heading, result } from "./words";

test("only the words that differ stand out", () => {
  expect(contrast("Rent is 900 a month", "Rent is 950 a month")).toEqual([
    "Rent is ",
    "900",
    " a month",
  ]);
  expect(contrast("no no", "no no no")).toEqual(["no no", "", ""]);
  expect(contrast("no no no", "no no")).toEqual(["no no", " no", ""]);
});

test("the result of an undo counts what was left", () => {
  expect(result({ undone: 1, notUndone: 0 })).toBe("1 file is back as before.");
  expect(result({ undone: 2, notUndone: 1 })).toBe(
    "2 files are back as before. 1 file was left as found: the list says why.",
  );
});

test("a card leads with what was removed", () => {
  expect([heading(1, 0), heading(3, 3), heading(5, 1)]).toEqual([
    "Changed 1 file",
    "Removed 3 files",
    "Removed 1 file and changed 4",
  ]);
});
