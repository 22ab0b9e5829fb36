import { dirname } from "node:path";
import { expect } from "vitest";
import { eventually, field, follow, openWithChair, press, shows, test } from "./hall";

test("approvals are chosen, and an Always holds until it is taken back", async ({ home, page }) => {
  const { ask, log } = await openWithChair(
    home,
    page,
    ["One", "Two", "Three", "Four"].map((word) => ({
      when: [`Try ${word}`],
      steps: [{ permission: "make check", allowed: [{ say: `Ran ${word}.` }] }],
    })),
  );
  await follow(page.getByRole("navigation"), "Chair");
  const may = field(page, "What it may do");
  await shows(may, "runs commands without asking you");
  await ask("Try One");
  await shows(log, "Ran One.");

  await press(page, "Choose when it asks…");
  await field(page, "Ask before every change or command").check();
  await press(page, "Save");
  await shows(may, "asks you before it changes a file or runs a command");
  await ask("Try Two");
  const request = page.getByRole("region", { name: "wants to" });
  await shows(request, "no longer asks before running exactly make check");
  await press(page, "Always allow this command");
  await ask("Try Three");
  await shows(log, "Ran Three.");

  await shows(field(page, "Always allowed"), "make check");
  await press(page, "Take back");
  await field(page, "Always allowed").waitFor({ state: "detached" });
  await ask("Try Four");
  await shows(request, "make check");
});

test("full_ an agent is granted more, let out of the cage and put back", async ({ home, page }) => {
  home.env.AGENTS_CITY_SECRETS = "file";
  const cache = dirname(await home.write("cache/index", ""));
  await home.run(["cities", "create", "Product"]);
  await home.run(["seat", "--runtime", await home.scripted("chair", [])]);
  await page.goto(await home.address());
  await follow(page.getByRole("navigation"), "Chair");
  const seat = async () => (await home.call("city.status")).seat;
  await page.getByText("Advanced", { exact: true }).click();

  await press(page, "Grant something…");
  await field(page, "Variable name").fill("TICKETS_TOKEN");
  await field(page, "Secret value").fill("not-for-the-screen");
  await press(page, "Grant it");
  await shows(field(page, "Grants"), "TICKETS_TOKEN");
  await press(page, "Grant something…");
  await field(page, "A cache folder").check();
  await field(page, "Folder").fill(cache);
  await press(page, "Grant it");
  await shows(field(page, "Grants"), cache);
  expect(await page.content()).not.toContain("not-for-the-screen");
  await field(page, "Grants").getByRole("button", { name: "Take back" }).first().click();
  await eventually(async () => (await seat()).grants).toEqual([{ type: "folder", path: cache }]);

  await press(page, "Let it out of the cage…");
  await shows(page.getByRole("dialog"), "all your power on this computer");
  expect((await seat()).caged).toBe(true);
  await press(page, "Let it out");
  await shows(field(page, "What it may do"), "It is out of the cage");
  await shows(field(page, "What it may do"), "Ask before every change or command");
  await press(page, "Put it back in the cage");
  await shows(field(page, "What it may do"), "in a cage, which hides");
});

test("full_ a terminal program is an explicit choice, and its terminal is real", async ({
  home,
  page,
}) => {
  await home.run(["cities", "create", "Product"]);
  await page.goto(await home.address());
  await press(page, "Choose an AI app for the chair");
  await press(page, "Show advanced choices");
  expect(await field(page, "Another AI app").count()).toBe(1);
  expect(await field(page, "A terminal program").count()).toBe(0);
  await page.keyboard.press("Escape");

  await follow(page, "Add an agent");
  await field(page, "Agent name").fill("Shell");
  for (const step of ["what it does", "role", "folders", "AI app"])
    await press(page, `Next: ${step}`);
  await press(page, "Show advanced choices");
  await field(page, "A terminal program").check();
  await field(page, "Its command").fill("/bin/sh -c 'echo Awake; exec sh'");
  await press(page, "Add the agent");
  await shows(page.getByRole("main"), "Its program is not running.");
  expect(await field(page, "Skills").count()).toBe(0);

  await field(page, "Message to Shell").fill("Wake up");
  await press(page, "Send");
  const terminal = page.getByRole("region", { name: "Terminal" });
  await shows(terminal, "Awake");
  await terminal.click();
  await page.keyboard.type("echo answer-$((6 * 7))\n");
  await shows(terminal, "answer-42");
  await page.keyboard.press("F6");
  expect(await terminal.locator(":focus").count()).toBe(0);
  await page.reload();
  await shows(terminal, "answer-42");
});
