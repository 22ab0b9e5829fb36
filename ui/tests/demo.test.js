import { expect } from "vitest";
import { field, follow, press, shows, test } from "./hall";

test("the demo tells its story, and ends at making a city", async ({ home, page }) => {
  await page.goto(await home.address());
  const banner = field(page, "Demo");
  await press(page, "Watch a demo");
  await shows(banner, "scripted: no AI is involved");
  await press(banner, "Leave the demo");
  await shows(page.getByRole("dialog"), "instructions and conversations that you made");
  await press(page, "Delete the demo");
  await shows(page.getByRole("main"), "Welcome to City Hall");

  // The rest is played without the pauses for reading.
  const { id } = await home.call("demo.start", { fast: true });
  await page.evaluate((city) => (location.hash = `city=${city}&view=hall`), id);
  await field(page, "Result").waitFor({ timeout: 150_000 });
  await shows(banner, "Decided, done and checked");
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
  await follow(banner, "Make your own city");
  await shows(page.getByRole("main"), "Welcome to City Hall");
});
