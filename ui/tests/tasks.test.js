import { expect } from "vitest";
import { field, follow, press, shows, test } from "./hall";

const step = (name, call, input) => ({ when: [`Your step: ${name}.`], steps: [{ call, input }] });

test("the owner gives a task, reviews its plan, sends the work back and accepts it", async ({
  home,
  page,
}) => {
  await home.run(["cities", "create", "Bakery"]);
  const runtime = await home.scripted("writer", [
    step("plan", "task_claim", { plan: "Write <b>two</b> lines" }),
    { when: ["> Use the list"], steps: [{ call: "task_submit", input: { summary: "Mended" } }] },
    step("work", "task_submit", { summary: "From memory" }),
  ]);
  await home.run(["agents", "add", "Writer", "--runtime", runtime]);
  await page.goto(await home.address());
  await follow(page, "Tasks");

  await press(page, "Give a task");
  await field(page, "What should be done?").and(page.locator(":focus")).fill("Announce the prices");
  await field(page, "How you will know it is done").fill("The prices are right");
  await page.keyboard.press("Escape");
  await press(page, "Give a task");
  await field(page, "High").check();
  await press(page, "Give the task");
  await shows(field(page, "Why this agent?"), "Writer");

  await press(page, "Review the plan…");
  await shows(field(page, "Next step"), "Write <b>two</b> lines");
  await field(page, "Ask for changes").check();
  await press(page, "Review the plan");
  await shows(page.getByRole("alert"), "Say what the plan must change.");
  await field(page, "Sign off").check();
  await press(page, "Review the plan");

  async function check(finding, quality, lesson) {
    await press(page, "Check the work…");
    await field(page, finding).check();
    await field(page, "What you saw").fill("I read the list");
    await field(page, "How good is the work?").selectOption(quality);
    await field(page, "A lesson for next time").fill(lesson);
    await press(page, "Check the work");
  }
  await check("Not met", "2", "Use the list");
  await shows(field(page, "Writer handed it in").last(), "Mended");
  await check("Met", "4", "");
  await shows(field(page, "Next step"), "This task is finished.");

  await follow(page, "All tasks");
  await shows(field(page, "Finished"), "Quality 4 of 5");
  const { tries, settlement } = await home.run(["task", "show", "announce-the-prices"]);
  expect([tries[0].check.quality, settlement.scoredBy]).toEqual([2, "owner"]);
});

test("an overdue task is found in Needs you, and leaves it when it is dropped", async ({
  home,
  page,
}) => {
  await home.run(["cities", "create", "Bakery"]);
  await home.run(["task", "open", "--title", "File the return", "--deadline", "2020-01-31"]);
  await page.goto(await home.address());
  await follow(page, "Needs you 1");
  await shows(page.getByRole("main"), "A task is overdue");
  await page.getByRole("link", { name: "Open", exact: true }).click();
  await shows(field(page, "Next step"), "Add an agent");

  await press(page, "More options");
  await press(page, "Drop the task…");
  await field(page, "Why").fill("The accountant did it");
  await press(page, "Drop the task");
  await shows(field(page, "Next step"), "This task was dropped.");
  await page.getByRole("link", { name: "Needs you", exact: true }).waitFor();
});

test("a task that nobody can take says why, and its cost limit is raised", async ({
  home,
  page,
}) => {
  await home.run(["cities", "create", "Bakery"]);
  const runtime = await home.scripted("writer", [{ steps: [{ hang: true }] }]);
  await home.run(["agents", "add", "Writer", "--runtime", runtime]);
  await home.run(["task", "open", "--title", "Write it", "--cost-ceiling", "low"]);
  await page.goto(await home.address());
  await follow(page, "Tasks");
  await follow(page, "Write it");
  await shows(field(page, "Next step"), "Writer has a medium cost, and the task allows low");
  await press(page, "Change the cost limit…");
  await field(page, "The most its agent may cost").selectOption("medium");
  await press(page, "Change the cost limit");
  await shows(field(page, "Next step"), "Waiting for Writer");
});
