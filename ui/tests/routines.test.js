import { expect } from "vitest";
import { field, follow, openWithChair, press, shows, test } from "./hall";

test("a routine is added, run, paused, changed and removed", async ({ home, page }) => {
  const { log } = await openWithChair(home, page, [{ steps: [{ say: "All is quiet." }] }]);
  const main = page.getByRole("main");
  await follow(page, "Assembly");
  await follow(page, "Routines");
  await press(page, "New routine");
  await field(page, "The question").fill("What is new?");
  await field(page, "Time").fill("teatime");
  await press(page, "Add the routine");
  await shows(page.getByRole("alert"), "Give a time such as");
  await field(page, "Time").fill("5pm");
  await press(page, "Add the routine");
  await shows(main, "Every Monday at 17:00, ask");
  await shows(main, "start when you log in");

  await press(page, "Run now");
  await follow(main, "See the answer");
  await shows(log, "All is quiet.");
  await page.goBack();

  await press(page, "Pause");
  await shows(main, "Paused");
  await press(page, "Change…");
  await field(page, "Days").selectOption({ label: "Every weekday" });
  await press(page, "Save");
  await shows(main, "Every weekday at 17:00");
  await press(page, "Remove…");
  await press(page, "Remove");
  await shows(main, "No routines yet");
  expect(await home.call("routine.list")).toEqual([]);
});
