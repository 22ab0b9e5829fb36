import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { expect } from "vitest";
import { eventually, field, follow, press, shows, test } from "./hall";
import { prepare } from "./tour/registers";

test("full_ from an empty home and a ready runtime, a first job starts within 12 presses", async ({
  home,
  page,
}) => {
  home.env.AGENTS_CITY_SECRETS = "file";
  await home.install("claude");
  await home.write("Documents/Invoices/scan1.txt", "Invoice 7. Total: £12.00\n");
  const address = await home.address();
  await home.call("runtimes.key", { runtime: "claude", key: "dummy" });
  await page.goto(address);
  await page.evaluate(() => {
    globalThis.presses = 0;
    addEventListener("pointerdown", () => globalThis.presses++, { capture: true });
  });

  await field(page, "City name").click();
  await page.keyboard.type("Home");
  for (const name of ["Next: the chair", "Create the city"]) await press(page, name);
  await press(page, "Set up Specialist");
  await press(page, "Choose a folder…");
  await press(page.getByRole("dialog"), "Invoices");
  for (const name of ["Choose “Invoices”", "Next: AI app", "Next: skills", "Add the agent"]) {
    await press(page, name);
  }
  await follow(page, "That is everyone for now");
  await page.getByRole("button", { name: "Keep a register of the invoices" }).click();

  await shows(page.getByRole("main"), "Reading 1 file");
  const turn = async () => (await home.call("city.status")).agents[0].turn?.conversation;
  await eventually(turn).toMatch(/^task:fill-in-the-register/);
  const presses = await page.evaluate(() => globalThis.presses);
  expect(presses).toBeGreaterThan(0);
  expect(presses).toBeLessThanOrEqual(12);
});

test("full_ a register is set up, its cell opened and corrected by keyboard, and saved", async ({
  home,
  page,
}) => {
  await prepare(home);
  await page.goto(await home.address());
  const main = page.getByRole("main");
  await follow(page.getByRole("navigation"), "Registers");
  await press(page, "New register");
  await field(page, "Name").fill("Bills <b>2026</b>");
  await press(page, "Add a column");
  await page.keyboard.type("supplier");
  await press(page, "Start the register");
  await shows(page.getByRole("alert"), "Two columns have the same name");
  await press(page, "Remove column 5");
  await press(page, "Start the register");

  const totals = field(page, "Totals");
  await shows(main, "4 rows. Press");
  await shows(totals, "1,489.70 GBP");
  await shows(totals, "1,140.00 EUR");
  await shows(totals, "It leaves out 1 amount that was not found, 1 file that was not read.");
  await shows(field(page, "Not read"), "locked.pdf");

  await page.getByRole("button", { name: "boxes.txt" }).focus();
  for (const key of ["Down", "Down", "Down", "Right", "Right", "Right"]) {
    await page.keyboard.press(`Arrow${key}`);
  }
  await page.keyboard.press("Enter");
  const dialog = page.getByRole("dialog");
  await shows(dialog, "The quotation does not say 84.00 GBP");
  await shows(dialog, "Amount: £48.00");
  await field(dialog, "Amount").fill("48");
  await page.keyboard.press("Enter");
  await shows(dialog, "Corrected by you");
  await page.keyboard.press("Escape");
  await shows(totals, "1,537.70 GBP");

  const downloading = page.waitForEvent("download");
  await press(page, "Save as a workbook");
  const download = await downloading;
  expect(download.suggestedFilename()).toBe("Bills b 2026 b.xlsx");
  expect(await readFile(await download.path(), "latin1")).toContain("xl/workbook.xml");

  await follow(page, "Needs you");
  await shows(main, "A date is coming up");
  await follow(main.locator(".card", { hasText: "A date is coming up" }), "Open");
  await press(page, "Remove…");
  await press(page, "Remove");
  await shows(main, "No registers yet");
});

test("full_ a correction is doubted once its file is read differently, until it is confirmed", async ({
  home,
  page,
}) => {
  await home.run(["cities", "create", "Product"]);
  await home.run(["agents", "add", "Ana", "--runtime", "external"]);
  const src = dirname(await home.write("bills/a.txt", "Total €10"));
  await home.call("agents.mount", { agent: "ana", src });
  await home.run(["register", "add", "Bills", "--folder", "bills", "--column", "Amount:amount"]);
  async function read(value) {
    const task = async () => (await home.call("register.show", { routineId: "r-1" })).taskId;
    await eventually(task).toBeTruthy();
    const cells = [{ column: "Amount", value, quote: value, place: "line 1" }];
    await home.run(["register", "fill", "--as", "ana"], { file: "bills/a.txt", cells });
    await home.call("task.abandon", { taskId: await task(), reason: "It is read." });
  }
  await read("10");
  await home.run(["register", "correct", "r-1", "a.txt", "Amount", "12"]);
  await home.write("bills/a.txt", "Total €990");
  await read("990");

  await page.goto(await home.address());
  await follow(page.getByRole("navigation"), "Registers");
  await page.getByRole("link", { name: "1 cell to look at" }).click();
  await page.getByRole("button", { name: "Read differently since: 12 EUR" }).click();
  const dialog = page.getByRole("dialog");
  await shows(dialog, "990 EUR");
  await press(dialog, "This is right");
  await shows(dialog, "also if the file is read again");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Corrected: 12 EUR" }).waitFor();
});

test("an agent that is given a folder offers a question about it", async ({ home, page }) => {
  await home.run(["cities", "create", "Product"]);
  const rules = [{ when: ["What is in the folder `notes`?"], steps: [{ say: "One note." }] }];
  await home.run(["agents", "add", "Ana", "--runtime", await home.scripted("ana", rules)]);
  await page.goto(await home.address());
  await follow(page.getByRole("navigation"), "Ana");
  await shows(page.getByRole("main"), "It has no folders yet");
  const src = dirname(await home.write("notes/one.txt", "Water the plants."));
  await home.call("agents.mount", { agent: "ana", src });
  await page.getByRole("button", { name: "Ask what is in it" }).click();
  await shows(page.getByRole("log"), "One note.");
});
