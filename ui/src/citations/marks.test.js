import { expect, test } from "vitest";
import { forPrint, labelOf } from "./marks";

test.each([
  ["papers/lease.pdf:page 2", "lease.pdf, page 2"],
  ["papers/lease.pdf#page=2", "lease.pdf, page 2"],
  ["papers/lease.pdf, p. 2", "lease.pdf, page 2"],
  ["papers/lease.pdf`:2", "lease.pdf, page 2"],
  ["notes/plan #2.md:12-15", "plan #2.md, lines 12–15"],
  ["src/main.rs:12:5", "main.rs, line 12"],
  ["papers/costs.xlsx:'Q3 costs'!B4:C6", "costs.xlsx, Q3 costs B4–C6"],
  ["papers/all.mbox:message 3:lease.pdf:page 2", "all.mbox, message 3, lease.pdf, page 2"],
])("%s reads %s", (reference, label) => expect(labelOf(reference)).toBe(label));

test("one citation never vouches for another, and one that nobody checked says so", () => {
  const citations = [{ reference: "a/b.md:1", found: true }];
  expect(forPrint("a/b.md:1 a/b.md:12 a/b.md:1-9 c/a/b.md:1", citations)).toBe(
    "b.md, line 1 [checked] a/b.md:12 a/b.md:1-9 c/a/b.md:1",
  );
  expect(forPrint("a/b.md:1 a/b.md:12 a/b.md", citations, /a\/b\.md(?::\d+)?/g)).toBe(
    "b.md, line 1 [checked] b.md, line 12 [not checked] a/b.md",
  );
});

test("each figure has its own verdict, though their marks are the same", () => {
  const figure = (written, found) => ({
    reference: `${written} [query 1]`,
    found,
    problem: found ? "" : "wrong: it comes to 750",
    figure: { written, mark: "[query 1]", value: "750" },
  });
  expect(
    forPrint("750 [query 1], 1,750 [query 1]", [figure("750", true), figure("1,750", false)]),
  ).toBe("750 [query 1] [checked], 1,750 [query 1] [wrong]\n\n- 1,750, wrong. It comes to 750.");
});

test("an author's own mark is not printed as ours", () => {
  expect(forPrint("900 [checked]", [])).toBe("900 [not checked]");
});
