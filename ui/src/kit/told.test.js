import { expect, test } from "vitest";
import { inOneLine, told } from "./told";

const error = (message, hint = "", more = {}) => ({ code: "io", message, hint, ...more });

test.each([
  [
    error("Codex could not start: Read-only file system (os error 30).", "Check its sign-in."),
    "Codex could not start: the disk is read-only. Use a disk that can be changed, then try again.",
  ],
  [
    error("Could not write /a: No space left on device (os error 28).", "Check.", {
      owner: { message: "Could not write /a." },
    }),
    "Could not write /a: the disk is full. Make room on the disk, then try again.",
  ],
  [
    error("It could not be copied (Permission denied (os error 13)).", "", {
      owner: { hint: "Ask." },
    }),
    "It could not be copied: this computer does not allow it. Ask.",
  ],
  [
    error("Nothing was merged. Git said: fatal: no\nmore", "Try again."),
    "Nothing was merged. Try again.",
  ],
  [error("It cannot be read: expected value at line 1 column 2."), "It cannot be read."],
  [
    error("There is no handoff h-9 that you can see.", "List the handoffs to find its id.", {
      code: "not_found",
    }),
    "There is no such handover. It may have been removed. Go back, and choose it again.",
  ],
  [error("Task 2027-01-04-count is already done."), "That task is already done."],
  [
    error("It changed.", "Undo that. The health check, or `agents-city verify`, finds it."),
    "It changed. Undo that. The health check finds it.",
  ],
  [
    error("It waits.", "Look it over in the city's settings, or with `agents-city adoption`."),
    "It waits. Look it over in the city's settings.",
  ],
  [
    error("Ledger has no mount “ledger” in /a/ledger.", "Choose a runtime. The owner can."),
    "Ledger has no folder “ledger” in /a/ledger. Choose an AI app. You can.",
  ],
])("%j", (given, said) => expect(inOneLine(given)).toBe(said));

test("a field is named by its label, in an error that was stored with no wording too", () => {
  const stored = error("`maxRebuttals` is too high.", "Give 0 to 5.", { code: "invalid_input" });
  expect(told(stored, undefined, "Replies")).toEqual({
    message: "“Replies” is too high.",
    hint: "Give 0 to 5.",
    details: "`maxRebuttals` is too high.\nGive 0 to 5.",
  });
  expect(told(stored).message).toBe("One of the answers is too high.");
});

test("an error that is plain already has no details", () => {
  expect(told(error("It is paused.", "Resume it.")).details).toBeUndefined();
});
