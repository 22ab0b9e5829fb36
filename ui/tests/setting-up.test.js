import { readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { field, follow, press, shows, test } from "./hall";

test("a city is created, and an agent is added, changed and removed", async ({ home, page }) => {
  const handbook = dirname(await home.write('Hand, "book"/policy.md', "Two years.\n"));
  await page.goto(await home.address());
  await field(page, "City name").fill("Produit <b>été</b>");
  await field(page, "Field of work").selectOption({ label: "Legal" });
  await field(page, "I will chair it myself").check();
  await press(page, "Create the city");
  await shows(page.getByRole("main"), "You chair this city");
  expect(await home.run(["cities", "list"])).toMatchObject([
    { name: "Produit <b>été</b>", domain: "legal" },
  ]);

  await follow(page, "Add your first agent");
  await field(page, "Agent name").fill("研究");
  await press(page, "Next: kind of work");
  await field(page, "Coordinator").check();
  await press(page, "Next: role");
  await field(page, "Show roles from").selectOption({ label: "Research" });
  await page.locator("[value=methods]").check();
  await press(page, "Next: folders");
  for (const path of [handbook, "~/nowhere"]) {
    await field(page, "Path of a folder or file").fill(path);
    await press(page, "Add this path");
  }
  await press(page, "Next: runtime");
  await press(page, "Add the agent");
  await shows(page.getByRole("alert"), "nowhere");
  expect(await home.run(["agents", "list"])).toEqual([]);

  await page.reload();
  await press(page, "Back");
  await press(page, "Remove nowhere");
  await press(page, "Next: runtime");
  await press(page, "Add the agent");
  const about = field(page, "About 研究");
  await shows(about, "Coordinator");
  const agent = async () => (await home.run(["agents", "list"]))[0];
  expect(await agent()).toMatchObject({
    name: "研究",
    role: "methods",
    mounts: [{ target: handbook, access: "read" }],
  });

  await field(about, 'Access to Hand, "book"').selectOption({ label: "Can change" });
  await expect.poll(agent, { timeout: 20_000 }).toMatchObject({ mounts: [{ access: "write" }] });
  await press(about, "Change…");
  await field(page, "Agent name").fill("Methods");
  await press(page, "Save");
  await shows(page.getByRole("navigation"), "Methods");

  await rm(handbook, { recursive: true });
  await page.reload();
  await shows(field(page, "Folders"), "Missing");
  await press(page, "Remove this agent…");
  await press(page, "Remove the agent");
  await shows(page.getByRole("main"), "No agents yet");
  expect(await agent()).toBeUndefined();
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
