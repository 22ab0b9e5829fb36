import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { expect } from "vitest";
import { eventually, field, press, shows, test } from "./hall";

async function pick(page, city, item) {
  await field(page, `${city}: switch city`).click();
  await page.getByRole("menuitem", { name: item }).click();
}

test("a city is switched to, renamed and given another domain", async ({ home, page }) => {
  await home.run(["cities", "create", "Product"]);
  await home.run(["cities", "create", "Bakery"]);
  await page.goto(await home.address());
  await pick(page, "Product", "Bakery");
  await pick(page, "Bakery", "Settings");

  await field(page, "Name").fill("product");
  await field(page, "Line of work").selectOption("Finance");
  await press(page, "Save");
  await shows(page.getByRole("alert"), "You already have a city called");
  await page.reload();
  await eventually(() => field(page, "Name").inputValue()).toBe("product");
  await field(page, "Name").fill("Café <Sol>");
  await press(page, "Save");
  await field(page, "Café <Sol>: switch city").waitFor();
  await shows(page.getByRole("navigation", { name: "City" }), "Finance");

  await pick(page, "Café <Sol>", "New city");
  await page.getByRole("heading", { name: "Another city" }).waitFor();
  await field(page, "City name").fill("PRODUCT");
  await press(page, "Next: the chair");
  await shows(page.getByRole("alert"), "You already have a city called “Product”");
  expect(await field(page, "City name").inputValue()).toBe("PRODUCT");
});

test("a city is archived with its folders untouched, and comes back whole", async ({
  home,
  page,
}) => {
  await home.run(["cities", "create", "Product"]);
  await home.run(["cities", "create", "Bakery"]);
  await home.run(["agents", "add", "Counsel", "--runtime", "external"]);
  const lease = await home.write("contracts/lease.md", "Ten years.");
  await home.run(["agents", "mount", "--agent", "counsel", "--src", dirname(lease)]);
  await page.goto(await home.address());

  await pick(page, "Product", "Settings");
  await press(page, "Archive this city…");
  await shows(page.getByRole("dialog"), "The folders that you gave its agents are not touched.");
  await press(page, "Keep it");
  expect(await home.run(["cities", "list", "--archived"])).toEqual([]);
  await press(page, "Archive this city…");
  await press(page, "Archive");

  await pick(page, "Bakery", "All cities");
  expect(await readFile(lease, "utf8")).toBe("Ten years.");
  expect(await field(page, "Your cities").innerText()).not.toContain("Product");
  await press(page, "Restore Product");
  await field(page, "Product: switch city").waitFor();
  await shows(page.getByRole("navigation", { name: "City" }), "Counsel");
});

test("the last city can be restored from the first screen", async ({ home, page }) => {
  await home.run(["cities", "create", "Product"]);
  await home.run(["cities", "archive", "Product"]);
  await page.goto(await home.address());
  await press(page, "Restore Product");
  await field(page, "Product: switch city").waitFor();
});

test("a city opens in a window of its own", async ({ home, page }) => {
  await home.run(["cities", "create", "Product"]);
  await home.run(["cities", "create", "Bakery"]);
  await page.goto(await home.address());
  await pick(page, "Product", "All cities");
  const opened = page.waitForEvent("popup");
  await press(page, "Open in its own tab: Bakery");
  await field(await opened, "Bakery: switch city").waitFor();
  await field(page, "Product: switch city").waitFor();
});

test("an archived city's shortcut offers to restore it, and a chair with no runtime says so", async ({
  home,
  page,
}) => {
  const { id } = await home.run(["cities", "create", "Product"]);
  await home.run(["seat", "--runtime", "claude"]);
  await home.run(["cities", "create", "Bakery"]);
  await home.run(["cities", "archive", "Product"]);
  await page.goto(await home.address());
  await field(page, "Bakery: switch city").waitFor();
  await page.evaluate((id) => (location.hash = `city=${id}&view=hall`), id);
  await press(page, "Restore Product");
  await shows(page.getByRole("log"), "It cannot answer yet");
  await shows(page.getByRole("navigation", { name: "City" }), "not set up");
});
