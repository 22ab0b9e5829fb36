import { expect, test } from "vitest";
import { shapes } from "./shapes";

const path = (d) => ["path", { d }];

test("only the shapes that have changed are replaced", () => {
  const group = document.createElementNS("http://www.w3.org/2000/svg", "g");
  shapes([path("M1"), path("M2"), path("M3")])(group);
  const [first, , third] = group.children;

  shapes([path("M1"), ["circle", { r: 2 }], path("M3"), path("M4")])(group);
  expect([...group.children].map((it) => it.outerHTML)).toEqual([
    '<path d="M1"></path>',
    '<circle r="2"></circle>',
    '<path d="M3"></path>',
    '<path d="M4"></path>',
  ]);
  expect(group.children[0]).toBe(first);
  expect(group.children[2]).toBe(third);

  shapes([path("M5")])(group);
  expect(group.innerHTML).toBe('<path d="M5"></path>');
});
