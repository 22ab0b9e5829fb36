import { expect, test } from "vitest";
import { linesOf } from "./words";

test("a patch's lines are numbered, and text that looks like a heading stays text", () => {
  const patch = [
    "diff --git a/a.md b/a.md",
    "--- a/a.md",
    "+++ b/a.md",
    "@@ -7,2 +9,2 @@ Rent",
    " Due on Monday",
    "--- a rule",
    "+@@ -1 +1 @@",
    "\\ No newline at end of file",
  ];
  expect(linesOf(patch.join("\n"))).toEqual([
    { kind: "gap", text: "Rent" },
    { kind: "same", number: 9, text: "Due on Monday" },
    { kind: "removed", number: 8, text: "-- a rule" },
    { kind: "added", number: 10, text: "@@ -1 +1 @@" },
  ]);
  expect(linesOf("diff --git a/a.png b/a.png\nBinary files differ")).toEqual([]);
});

test("whatever its lines say, a patch gives back both versions of its file", () => {
  const pieces = ["@@ -1 +1 @@", "diff ", "+", "-", " ", "\\", "\r", "é"];
  let seed = 8;
  const pick = (all) => all[(seed = (seed * 48271) % 2147483647) % all.length];
  const kinds = { "+": "added", "-": "removed", " ": "same" };
  for (let round = 0; round < 200; round++) {
    const rows = Array.from({ length: 8 }, () => [pick([..."+- "]), pick(pieces) + pick(pieces)]);
    const lines = linesOf(["@@ -1,8 +1,8 @@", ...rows.map((row) => row.join(""))].join("\n"));
    expect(lines).toMatchObject(rows.map(([sign, text]) => ({ kind: kinds[sign], text })));
  }
});
