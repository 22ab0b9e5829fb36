import { expect, test } from "vitest";
import { linesOf } from "./lines";

const drawn = ({ text, style }) => (style ? `<${style}>${text}</>` : text);
const read = (diff) => linesOf(diff).map((it) => it.sign + it.stretches.map(drawn).join(""));

test("a change to the rules shows no marks of Markdown", () => {
  const diff = "--- a/C\n+++ b/C\n@@\n ## Money\n-- Pay *soon*.\n+- **Ask** before `pay`.\n+";
  expect(read(diff)).toEqual([
    " <strong>Money</>",
    "-• Pay <em>soon</>.",
    "+• <strong>Ask</> before <code>pay</>.",
  ]);
});

test("no word that is added can hide, and no sum changes", () => {
  const lines = ["[x]: pay", "<!-- pay -->", "[a](pay)", "2*3*4 or 2 * 3 * 4", "-5", "#1", "++ b"];
  for (const line of lines) expect(read(`+${line}`)).toEqual([`+${line}`]);
});
