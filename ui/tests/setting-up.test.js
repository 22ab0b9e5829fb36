import { readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { eventually, field, follow, isInView, press, shows, test } from "./hall";

test("first run leads from a starter team to an agent with a folder", async ({ home, page }) => {
  await home.install("claude");
  const contracts = dirname(await home.write("Documents/Contracts/lease.md", "Two years.\n"));
  const main = page.getByRole("main");
  await page.goto(await home.address());
  await field(page, "City name").fill("Produit <b>été</b>");
  await field(page, "Line of work").selectOption({ label: "Legal" });
  await field(page, "Goal").fill("Miss no deadline");
  await press(page, "Next: the chair");
  await field(page, "Chair’s role").selectOption("compliance");
  await press(page, "Back");
  expect(await field(page, "Goal").inputValue()).toBe("Miss no deadline");
  await press(page, "Next: the chair");
  await press(page, "Create the city");

  await press(page, "Set up Contracts");
  await press(page, "Choose a folder…");
  await press(page.getByRole("dialog"), "Contracts");
  await press(page, "Choose “Contracts”");
  await shows(field(page, "Folders"), "Documents/Contracts · 1 document");
  for (const button of ["Next: AI app", "Next: skills", "Add the agent"]) await press(page, button);
  await shows(field(page, "In the city"), "Contracts");
  expect(await field(page, "Suggested").getByRole("listitem").count()).toBe(2);
  await follow(page, "That is everyone for now");
  await shows(main, "is nearly ready");
  await shows(main, "Claude Code cannot work yet");
  await follow(page, "Talk to Contracts");
  await field(page, "Message to Contracts").waitFor();

  const { city, seat, agents } = await home.call("city.status");
  expect(city).toMatchObject({ name: "Produit <b>été</b>", domain: "legal" });
  expect(seat).toMatchObject({ role: "compliance", runtime: "claude" });
  expect(agents).toMatchObject([
    { role: "associate", runtime: "claude", mounts: [{ target: contracts, access: "read" }] },
  ]);
  expect(await readFile(join(city.path, `${city.owner}.md`), "utf8")).toContain("Miss no deadline");
});

test("a city may begin with no agent and no runtime", async ({ home, page }) => {
  await page.setViewportSize({ width: 900, height: 600 });
  await page.goto(await home.address());
  await follow(page, "Help");
  await follow(page, "Getting started");
  await follow(page, "All topics");
  await follow(page, "Back to setting up");
  expect(await field(page, "Line of work").inputValue()).toBe("custom");
  await field(page, "City name").fill("Home");
  await page.keyboard.press("Enter");
  await field(page, "A ChatGPT plan").check();
  await shows(page.getByRole("main"), "Codex cannot work yet");
  await press(page, "Choose by name");
  const install = page.getByRole("button", { name: "Install Codex" });
  for (const control of [
    field(page, "Claude Code"),
    field(page, "I will chair it myself"),
    install,
  ]) {
    await eventually(() => isInView(control)).toBe(true);
  }
  await field(page, "I will chair it myself").check();
  await press(page, "Create the city");
  await follow(page, "Go on with only the chair");
  await shows(page.getByRole("main"), "Home is ready");
  await follow(page, "Go to the Hall");
  await shows(page.getByRole("main"), "You chair this city");
  expect(await home.run(["agents", "list"])).toEqual([]);

  for (const name of ["Ana", "Ben", "Cy", "Di", "Ed", "Flo"]) {
    await home.run(["agents", "add", name, "--runtime", "external"]);
  }
  const sidebar = page.getByRole("navigation", { name: "City" });
  await shows(sidebar, "Flo");
  for (const name of ["Hall", "More", "Add an agent", "Chair", "Cy", "Settings", "Help"]) {
    expect(await isInView(sidebar.getByRole("link", { name })), name).toBe(true);
  }
});

test("a link signs in one tab, once, and leaves no code behind", async ({ home, page }) => {
  const address = await home.address();
  await page.goto(address);
  await shows(page.getByRole("main"), "Welcome to City Hall");
  expect(page.url()).not.toContain("code=");

  await page.evaluate(() => sessionStorage.setItem("token", "of-an-earlier-core"));
  await page.reload();
  await shows(page.getByRole("alert"), "no longer signed in");

  await page.goto(address);
  await shows(page.getByRole("alert"), "Each link works once");
});

test("a city of a later format says why it is read-only", async ({ home, page }) => {
  const file = join((await home.run(["cities", "create", "Product"])).path, "city.yml");
  await page.goto(await home.address());
  const add = page.getByRole("link", { name: "Add an agent" });
  await add.waitFor();
  await writeFile(file, (await readFile(file, "utf8")).replace(/^format: .*/m, "format: 999"));
  await shows(page.getByRole("main"), "This city is read-only.");
  expect(await add.count()).toBe(0);
});
