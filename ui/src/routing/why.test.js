import { expect, test } from "vitest";
import { Answers } from "../kit/form";
import { qualityOf } from "./quality";
import { whyThisAgent } from "./why";

const NAMES = { ana: "Ana", bo: "Bo", owner: "You" };

function score(agent, changes = {}, eligible = true) {
  const parts = { expected: 3, uncertainty: 0.5, lessons: 0, availability: 0, ...changes };
  return { agent, parts, eligible, total: Object.values(parts).reduce((sum, it) => sum + it) };
}

function why(ana, bo, routing = {}, assignment = {}) {
  const scores = [score("ana", ana), bo ? score("bo", bo) : score("bo", { expected: 5 }, false)];
  routing = { policy: "bayes", recommendation: "ana", exploration: false, scores, ...routing };
  const task = { owner: "ana", assignment: { named: false, routing, ...assignment } };
  return whyThisAgent(task, (actor) => NAMES[actor]);
}

test.each([
  ["the only agent", [{}, null]],
  ["Ana looked best suited", [{ expected: 4 }, {}]],
  ["equally suited", [{}, {}]],
  ["Bo, who looked at least as able, was busy", [{}, { expected: 3.2, availability: -0.25 }]],
  ["A lesson from earlier work put Ana ahead of Bo", [{ lessons: 0.5 }, { expected: 3.2 }]],
  ["Ana had been tried less", [{ uncertainty: 0.9 }, {}]],
  ["less is known", [{ uncertainty: 0.9 }, { expected: 3.2 }, { exploration: true }]],
  ["less is known", [{}, { expected: 4 }, { exploration: true, policy: "ucb" }]],
  ["drawn by lot", [{}, { expected: 4 }, { exploration: true, policy: "epsilon" }]],
  ["best mix", [{ expected: 4 }, {}, { policy: "thompson" }]],
  ["You chose Ana.", [{}, {}, {}, { named: true, by: "owner" }]],
  ["Ana took this task itself.", [{}, {}, {}, { named: true, by: "ana" }]],
  ["would have chosen Bo", [{}, {}, { recommendation: "bo" }, { named: true, by: "owner" }]],
])("the reason is one sentence with no figure: %s", (words, given) => {
  expect(why(...given)).toContain(words);
  expect(why(...given)).toMatch(/^[^.\d]+\.$/);
});

test("work that has failed is offered only the scores that it may have", () => {
  const offered = (fails) => qualityOf(() => fails).options(new Answers({}));
  expect(offered(true).map(({ value }) => value)).toEqual(["1", "2"]);
  expect(offered(false)).toHaveLength(5);
});
