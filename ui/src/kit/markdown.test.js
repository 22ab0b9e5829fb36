import { expect, test } from "vitest";
import { render } from "./markdown";

function shown(text) {
  const element = document.createElement("div");
  element.innerHTML = render({ text, literal: false }, (text) =>
    [...text.matchAll(/docs\/\S+:\d+/g)].map(({ 0: label, index: start }) => ({
      start,
      end: start + label.length,
      label,
    })),
  );
  return element;
}

test("ordinary Markdown is rendered", () => {
  const page = shown("# Plan\n\n3. **Fix** `a < b`\n\n| A |\n|---|\n| 1 |\n\n- [x] done");
  expect(page.querySelector("h1").textContent).toBe("Plan");
  expect(page.querySelector("ol[start='3'] strong").textContent).toBe("Fix");
  expect(page.querySelector("code").textContent).toBe("a < b");
  expect(page.querySelector("td").textContent).toBe("1");
  expect(page.querySelector("ul").textContent).toContain("☑ done");
});

test.each([
  "<script>alert(1)</script>",
  "<img src=x onerror=alert(1)>",
  "Use Vec<String> in <b>this</b> <pre><iframe src=x></pre>",
  "<style>body { display: none }</style>",
])("HTML stays the text that was written: %s", (text) => {
  const page = shown(text);
  expect(page.querySelector(":not(p)")).toBeNull();
  expect(page.textContent.trim()).toBe(text);
});

test.each([
  "javascript:alert(1)",
  "JaVaScRiPt:alert(1)",
  "data:text/html,x",
  "file:///a",
  "#x",
  "/x",
])("a link to %s leads nowhere", (address) => {
  const page = shown(`[Click](${address})`);
  expect(page.querySelector("[href]")).toBeNull();
  expect(page.textContent).toContain("Click");
});

test("a web link shows where it really leads", () => {
  const link = shown('[Docs](https://example.com/a "Your bank")').querySelector("a");
  expect([link.href, link.title]).toEqual(["https://example.com/a", "https://example.com/a"]);
});

test("an image is only its description", () => {
  const page = shown("![A chart](https://example.com/pixel.png)");
  expect(page.innerHTML.trim()).toBe("<p>A chart</p>");
});

test("a citation is a button in words and inline code, and text cannot make one", () => {
  const page = shown("docs/<b>.md:1, `docs/b.md:2` <button>x</button>\n\n```\ndocs/c.md:3\n```");
  const buttons = [...page.querySelectorAll("button")].map((button) => button.textContent);
  expect(buttons).toEqual(["docs/<b>.md:1", "docs/b.md:2"]);
  expect(page.querySelector("b")).toBeNull();
});

test("Markdown neither splits a citation nor hides one, and text cannot stand in for one", () => {
  const page = shown(
    "docs/__init__.py:3, `docs/a.md`:4 and [the lease](docs/b.md:5) \ue0000\ue001",
  );
  const buttons = [...page.querySelectorAll("button")].map((button) => button.textContent);
  expect(buttons).toEqual(["docs/__init__.py:3", "docs/a.md`:4", "docs/b.md:5"]);
  expect(page.textContent).toContain("and the lease docs/b.md:5");
});

test("a citation keeps the brackets and stops that touch it, and no more", () => {
  const page = shown("Due (docs/a.md:1). See [`docs/b.md:2`], (docs/c.md:3) (docs/d.md:4) now");
  const kept = [...page.querySelectorAll(".hugged")].map((span) => span.textContent);
  expect(kept).toEqual(["(docs/a.md:1).", "[docs/b.md:2],", "(docs/c.md:3)", "(docs/d.md:4)"]);
  expect(page.textContent.trim()).toBe(
    "Due (docs/a.md:1). See [docs/b.md:2], (docs/c.md:3) (docs/d.md:4) now",
  );
});
