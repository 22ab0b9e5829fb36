import { expect, test } from "vitest";
import { approvalsOf, reach } from "./words";

const CAGE = { kind: "bubblewrap" };
const NO_CAGE = { kind: "none", agreed: true };
const agent = { runtime: "claude", approvals: null, caged: true, grants: [], always: [] };
const told = (changes, cage) => reach({ ...agent, ...changes }, cage).join(" ");

test("an agent is free by default only while a cage really holds it", () => {
  expect(approvalsOf(agent, CAGE)).toBe("free");
  expect(approvalsOf(agent, NO_CAGE)).toBe("ask");
  expect(approvalsOf({ ...agent, caged: false }, CAGE)).toBe("ask");
  expect(approvalsOf({ ...agent, approvals: "never" }, NO_CAGE)).toBe("never");
});

test.each([null, "ask", "free", "never"])(
  "with approvals %s, no cage is promised falsely",
  (approvals) => {
    expect(told({ approvals }, CAGE)).toContain("in a cage, which hides");
    for (const text of [told({ approvals }, NO_CAGE), told({ approvals, caged: false }, CAGE)]) {
      expect(text).toContain("it has your power");
      expect(text).not.toContain("in a cage, which hides");
    }
  },
);

test("only an agent that a cage holds is said to ask about websites", () => {
  expect(told({}, CAGE)).toContain("asks you before it reaches a website");
  expect(told({ approvals: "never" }, CAGE)).toContain("any website without asking");
  expect(told({ caged: false }, CAGE)).toContain("send them anywhere");
  expect(told({}, NO_CAGE)).not.toContain("reaches a website");
});

test("a question is promised only where one will be asked", () => {
  expect(told({}, CAGE)).toContain("runs commands without asking");
  expect(told({ approvals: "free" }, NO_CAGE)).toContain("asks before a command");
  expect(told({ approvals: "never" }, CAGE)).toContain("never asks");
  expect(told({ approvals: "ask", runtime: "terminal:sh" }, CAGE)).toContain("cannot make it ask");
  expect(told({ runtime: "external" }, CAGE)).not.toMatch(/cage|asks/);
});
