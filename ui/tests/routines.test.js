import { dirname } from "node:path";
import { expect } from "vitest";
import { eventually, field, follow, isInView, openWithChair, press, shows, test } from "./hall";

test("full_ a routine is added, run, paused, changed and removed", async ({ home, page }) => {
  const { log } = await openWithChair(home, page, [{ steps: [{ say: "All is quiet." }] }]);
  const main = page.getByRole("main");
  await follow(page, "Routines");
  await page.setViewportSize({ width: 900, height: 600 });
  await press(page, "New routine");
  await eventually(() => isInView(page.getByRole("button", { name: "Add the routine" }))).toBe(
    true,
  );
  await field(page, "The question").fill("What is new?");
  await field(page, "Time").fill("teatime");
  await press(page, "Add the routine");
  await shows(page.getByRole("alert"), "Give a time such as");
  await field(page, "Time").fill("5pm");
  await press(page, "Add the routine");
  const five = await page.evaluate(() =>
    new Date(2027, 0, 4, 17).toLocaleTimeString(undefined, { timeStyle: "short" }),
  );
  await shows(main, `Every Monday at ${five}, ask`);
  await shows(main, "start when you log in");

  await press(page, "Run now");
  await follow(main, "See the answer");
  await shows(log, "All is quiet.");
  await page.goBack();

  await press(page, "Pause");
  await shows(main, "Paused");
  await press(page, "Change…");
  await field(page, "The question").fill("A second thought");
  await page.mouse.click(2, 2);
  await press(page, "Not now");
  await press(page, "Change…");
  expect(await field(page, "The question").inputValue()).toBe("What is new?");
  await field(page, "Days").selectOption({ label: "Every weekday" });
  await press(page, "Save");
  await shows(main, `Every weekday at ${five}`);
  await press(page, "Remove…");
  await press(page, "Remove");
  await shows(main, "No routines yet");
  expect(await home.call("routine.list")).toEqual([]);
});

test("the chair's proposal is accepted with one press", async ({ home, page }) => {
  const input = { kind: "ask", text: "Any post?", every: "hour", at: ":15" };
  const steps = [{ call: "routine_propose", input }, { say: "Shall I?" }];
  const { ask, log } = await openWithChair(home, page, [{ when: ["each hour"], steps }]);
  await ask("Look for post each hour.");
  await shows(log, "Every hour at 15 past, ask the chair");
  await shows(log, "Shall I?");
  await press(log, "Accept");
  await field(page, "The chair proposes a routine").waitFor({ state: "detached" });
  expect(await home.call("routine.list")).toMatchObject([{ paused: false, proposedIn: null }]);
});

test("full_ a routine waits for files, and its answer is in Needs you", async ({ home, page }) => {
  const { log } = await openWithChair(home, page, [{ steps: [{ say: "It is a bill." }] }]);
  const src = dirname(await home.write("Post/old.txt", "Old"));
  await home.call("agents.mount", { agent: "seat", src });
  const main = page.getByRole("main");
  await follow(page, "Routines");
  await press(page, "New routine");
  await field(page, "The question").fill("What is this?");
  await field(page, "When files arrive").check();
  await press(page, "Add the routine");
  await shows(main, "When files arrive in Post, ask");

  await home.write("Post/new.txt", "New");
  await follow(page, "Needs you");
  await shows(main, "It is a bill.");
  await follow(main, "Open");
  await shows(log, "post/new.txt");
  await follow(page, "Needs you");
  await shows(main, "Nothing is waiting for you");
});
