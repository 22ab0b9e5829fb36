import { expect, test } from "vitest";
import { citationPattern } from "./cited";

const found = (text) => text.match(new RegExp(citationPattern(["docs", "lease"]), "g")) ?? [];

test.each([
  "docs/a.md:12",
  "docs/src/Makefile:3-9",
  "docs/Annual report v1.2.pdf:page 3",
  "docs/costs.xlsx:Sheet!B4",
  "docs/costs.xlsx:'Q1 costs'!B4:C9",
  "docs/costs.xlsx:2024!B4",
  "attached/main/Résumé.docx:paragraph 12",
  "docs/offer.docx:picture 2",
  "docs/Re rent.eml:Lease 2024.pdf:page 3",
  "docs/all.zip:2024/costs.xlsx:Costs!B4",
  "docs/inbox.mbox:message 12:scan.jpg:page 1",
  "lease:7",
  "docs/a.md",
])("%s is a citation", (reference) => {
  expect(found(`See (${reference}), or ${reference}.`)).toEqual([reference, reference]);
});

test.each(["other/a.md:1", "my-docs/a.md:1", "/home/docs/a.md:1", "the docs: 3 of them", "docs/"])(
  "%s is not",
  (text) => expect(found(text)).toEqual([]),
);

test("one path never runs on into the next", () => {
  expect(found("docs/a.md and docs/b.md:3")).toEqual(["docs/a.md", "docs/b.md:3"]);
  expect(found("docs/a.md:1 and docs/b.md:3")).toEqual(["docs/a.md:1", "docs/b.md:3"]);
  expect(found("docs/a.md:1 and b.md:3")).toEqual(["docs/a.md:1"]);
});
