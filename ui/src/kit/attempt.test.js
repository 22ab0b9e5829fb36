import { expect, test } from "vitest";
import { Attempt } from "./attempt.svelte";

test("a button is busy while its command runs, and a second press does nothing", async () => {
  const button = document.body.appendChild(document.createElement("button"));
  const [attempt, runs] = [new Attempt(), []];
  let finish;
  const work = () => new Promise((resolve) => (finish = resolve));
  button.onclick = () => runs.push(attempt.run(work));

  button.click();
  const first = finish;
  button.click();
  expect([button.getAttribute("aria-busy"), finish]).toEqual(["true", first]);
  finish();
  await Promise.all(runs);
  expect(button.hasAttribute("aria-busy")).toBe(false);
});

test("a button that lost the focus while its command ran has it again", async () => {
  const button = document.body.appendChild(document.createElement("button"));
  button.onclick = () => new Attempt().run(async () => button.blur());
  button.focus();
  button.click();
  expect(document.activeElement).toBe(document.body);
  await expect.poll(() => document.activeElement).toBe(button);
});
