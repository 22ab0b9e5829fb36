import { expect, test } from "vitest";
import { noteOf, phrase } from "./words";

const line = (verb, more) => ({ verb, note: "", matter: { type: "motion" }, ...more });
const nameOf = (slug) => ({ "front-desk": "Front desk" })[slug];
const names = { agent: nameOf, holder: nameOf, path: (it) => it.replace(/^out-new/, "Out [new]") };

test("a line is said in everyday words, and ends with what it leads to", () => {
  expect(phrase(line("raised motion"))).toEqual({ words: "started a", name: "debate" });
  expect(phrase(line("settled contract"))).toEqual({ words: "finished a", name: "task" });
  expect(phrase(line("filed guardrail"))).toEqual({ words: "filed a standing", name: "check" });
  expect(phrase(line("merged branch", { subject: "Fix it" }))).toEqual({
    words: "accepted the changes of",
    name: "Fix it",
  });
});

test("the core's notes name agents and no branch, and other notes stay as written", () => {
  const note = "to front-desk, blocking";
  expect(noteOf(line("sent handoff", { note }), names)).toBe("to Front desk, urgent");
  expect(noteOf(line("raised motion", { note }), names)).toBe(note);
  expect(noteOf(line("sent handoff", { note, imported: true }), names)).toBe(note);
  const scored = line("settled contract", { note: "pass, quality 4, unverified" });
  expect(noteOf(scored, { agent: () => "Quality" })).toBe("passed, scored 4 of 5, not checked");
  expect(noteOf(line("kept branch", { note: "task/t-1 in shop" }), names)).toBe("");
});

test("reserved files and whoever held them have their names", () => {
  const said = (verb, note) => noteOf(line(verb, { note }), names);
  expect(said("reserved paths", "out-new/a, out-new/b")).toBe("Out [new]/a, Out [new]/b");
  expect(said("released paths", "x/front-desk (held by front-desk)")).toBe(
    "x/front-desk (held by Front desk)",
  );
  expect(said("released paths", "out-new (held by front-desk until it left)")).toBe(
    "Out [new] (held by Front desk until it left)",
  );
});
