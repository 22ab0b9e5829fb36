import { expect, test, vi } from "vitest";
import { offer } from "./choices";

vi.mock("../live/core.svelte", () => ({ bus: {} }));

function firstFor(typed) {
  const overview = { city: { writable: true } };
  const city = { overview, everyone: [], go: (...place) => place.filter(Boolean).join(" ") };
  return offer(city, [], typed)[0]?.choices[0].run();
}

test.each([
  ["motions", ["debates", "motion"]],
  ["handoffs", ["handovers", "handoff"]],
  ["constitution", ["city rules", "constitution", "amendment"]],
  ["chronicle", ["history", "ledger", "chronicle", "report"]],
  ["records", ["track records", "router", "given out"]],
  ["lessons", ["guardrail", "standing check"]],
  ["routines", ["routines", "schedule", "assembly"]],
  ["knowledge", ["instructions", "knowledge"]],
  ["knowledge domain", ["lines of work", "domains"]],
  ["settings apps", ["AI app", "runtime", "sign in"]],
  ["settings pace", ["at once", "pace"]],
  ["city", ["city settings"]],
  ["city export", ["export", "backup"]],
  ["city ending", ["reset"]],
  ["city icon", ["icon", "shortcut"]],
  ["cities", ["import"]],
])("%s is found first by each of its words", (place, words) => {
  expect(words.map(firstFor)).toEqual(words.map(() => place));
});
