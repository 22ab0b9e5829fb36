import { appendFile, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { follow, press, shows, test } from "./hall";
import { prepare } from "./tour/setbacks";

const gone = (page, name) => page.getByRole("button", { name }).waitFor({ state: "detached" });

test("the owner accepts an older folder, and is told of a database that was rebuilt", async ({
  home,
  page,
}) => {
  await prepare(home);
  await page.goto(await home.address());
  await follow(page, "See what happened");
  await shows(page.getByRole("main"), "was missing. It was rebuilt");

  await press(page, "Accept the older records");
  await gone(page, "Accept the older records");
  await shows(page.getByRole("region", { name: "Backups" }), "before older records were accepted");
  await press(page, "Got it");
  await gone(page, "Got it");
  expect(await home.run(["task", "list"])).toMatchObject([{ title: "Read the lease" }]);
  expect(await home.run(["verify"])).toMatchObject({ ok: true });
});

test("an emptied city.yml is put back, and a misspelt limit is named", async ({ home, page }) => {
  const file = join((await home.run(["cities", "create", "Bakery"])).path, "city.yml");
  const clean = await readFile(file, "utf8");
  await writeFile(file, "");
  await page.goto(await home.address());
  await follow(page, "See what happened");
  await press(page, "Put the settings back");
  await gone(page, "Put the settings back");
  expect(await readFile(file, "utf8")).toBe(clean);

  await appendFile(file, "budget_cots: 5\n");
  await follow(page, "See which");
  await shows(page.getByRole("main"), "city.yml, line 9");
});
