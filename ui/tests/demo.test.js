import { expect } from "vitest";
import { field, follow, press, shows, test } from "./hall";

test("the demo plays to a closed committee and its act", async ({ home, page }) => {
  await page.goto(await home.address());
  await press(page, "Watch a demo");
  await shows(field(page, "Demo"), "scripted and no model is involved");
  await shows(field(page, "Separate views"), "sealed");

  await field(page, "Result").waitFor({ timeout: 150_000 });
  await shows(page.getByRole("main"), "Failed its check");
  await shows(field(page, "Decision").last(), "passed");
  await field(page, "Separate views").getByTitle("Checked by City Hall").first().click();
  expect(await field(page, "Separate views").locator(".excerpt").innerText()).not.toBe("");
  expect(await page.getByRole("main").innerText()).not.toMatch(/delib_|floor_|task_|city_/);

  const question = await page.getByRole("heading", { level: 1 }).innerText();
  await press(page, "Open the record");
  await shows(page.getByRole("dialog"), question);
  await page.keyboard.press("Escape");

  await follow(page, "Hall");
  await shows(field(page, `Committee: ${question}`), "Closed");
  await press(page, "Leave the demo");
  await shows(page.getByRole("dialog"), "instructions and conversations that you made");
  await press(page, "Delete the demo");
  await shows(page.getByRole("main"), "Welcome to City Hall");
});
