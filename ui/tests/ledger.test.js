import { appendFile, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { eventually, field, followMore, press, shows, test } from "./hall";

test("the chronicle is read, searched, reported on and moved to a project", async ({
  home,
  page,
}) => {
  await home.run(["cities", "create", "Product"]);
  await home.run(["agents", "add", "Research", "--runtime", "external"]);
  await page.goto(await home.address());
  const main = page.getByRole("main");
  await followMore(page, "History");
  await shows(main, "Nothing has happened yet");

  const { id } = await home.run(["task", "open", "--title", "Compare <b>couriers</b>"]);
  await home.run(["task", "claim", id, "--as", "research"]);
  await shows(main, "Research took on Compare <b>couriers</b>");
  await field(page, "Done by").selectOption({ label: "You" });
  await eventually(() => main.getByRole("listitem").count()).toBe(1);
  await field(page, "Find in the history").fill("parcels");
  await shows(main, "No line matches");

  await press(page, "Save a report…");
  await field(page, "Anyone").check();
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save")]);
  const report = await readFile(await download.path(), "utf8");
  expect(report).toContain("task 1");
  expect(report).not.toMatch(/couriers|research/i);
  await press(page, "Close");

  const notes = await home.write("shop/CLAUDE.md", "Use tabs.\n");
  await press(page, "Where it is kept…");
  await field(page, "The project's folder").fill(dirname(notes));
  await press(page, "Use it");
  await press(page, "Keep it there");
  await shows(page.getByRole("dialog"), "It is kept in a project's folder");
  await eventually(() => readFile(notes, "utf8")).toMatch(/^Use tabs\.\n.*_polis/s);
  await press(page, "Close");

  const card = join(dirname(notes), "_polis/citizens/research/capability_card.yml");
  await appendFile(card, "tool: an editor\n");
  await press(page, "Accept the ratings");
  await eventually(() => main.getByText("changed outside").count()).toBe(0);
  expect((await home.run(["verify"])).ok).toBe(true);
});
