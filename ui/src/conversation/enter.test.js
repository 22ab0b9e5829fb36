import { expect, test } from "vitest";
import { EnterKey } from "./enter";

const enter = (more) => ({ key: "Enter", keyCode: 13, timeStamp: 1000, ...more });

test("Enter sends, but not with Shift or in mid-composition", () => {
  const key = new EnterKey();
  expect(key.sends(enter())).toBe(true);
  expect(key.sends(enter({ shiftKey: true }))).toBe(false);
  expect(key.sends(enter({ isComposing: true }))).toBe(false);
  expect(key.sends(enter({ key: "a" }))).toBe(false);
});

test("WebKit's confirming Enter is swallowed, and the next one sends", () => {
  const key = new EnterKey();
  key.compositionEnded({ timeStamp: 1000 });
  expect(key.sends(enter({ keyCode: 229, timeStamp: 998 }))).toBe(false);
  expect(key.sends(enter({ keyCode: 229, timeStamp: 1050 }))).toBe(true);
});

test("an Enter with the input method's key code sends once the composition is past", () => {
  const key = new EnterKey();
  key.compositionEnded({ timeStamp: 1000 });
  expect(key.sends(enter({ keyCode: 229, timeStamp: 1600 }))).toBe(true);
});
