import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, field, follow, followMore, press, shows, test } from "./hall";

async function open(home, page) {
  const { path } = await home.run(["cities", "create", "Product"]);
  await home.run(["agents", "add", "Buyer", "--runtime", "external"]);
  await page.goto(await home.address());
  await followMore(page, "Instructions");
  return { path, main: page.getByRole("main"), text: field(page, "Standing instructions") };
}

const holds = (box, text) => eventually(() => box.inputValue()).toBe(text);

test("what was typed outlives leaving, reloading and the core, and is previewed and saved", async ({
  home,
  page,
}) => {
  const { path, main, text } = await open(home, page);
  await text.fill("Be **brief**. <img src=x onerror=alert(1)>");
  await follow(main, "Goal");
  await field(page, "Goal").fill("Open by May");
  await field(page, "Goal").press("Control+s");
  await shows(main, "Saved");
  await page.reload();
  await follow(main, "For every agent");
  await shows(main, "Not saved yet");

  const kept = () =>
    home
      .run(["cities", "current"])
      .then(({ id }) =>
        readFile(
          join(home.path, ".agents-city/.runtime/cities", id, "drafts/instructions.json"),
          "utf8",
        ),
      );
  await eventually(kept).toContain("brief");
  await page.evaluate(() => localStorage.clear());
  await home.run(["core", "stop"]);
  await page.goto(await home.address());
  await followMore(page, "Instructions");
  await shows(main, "Not saved yet");

  await press(page, "Preview");
  await shows(field(page, "Preview").locator("strong"), "brief");
  expect(await main.locator("img").count()).toBe(0);
  await press(page, "Save");
  await shows(main, "Saved");
  expect(await readFile(join(path, "AGENTS.md"), "utf8")).toContain("Be **brief**.");
  await follow(page, "Hall");
  await shows(main, "Open by May");
});

test("full_ an outside edit appears live, and the owner chooses when both have changed", async ({
  home,
  page,
}) => {
  const { path, main } = await open(home, page);
  const file = join(path, "roles/dev.md");
  const edit = (text) => writeFile(file, `---\nname: Developer\n---\n${text}\n`);
  await follow(main, "Roles");
  await follow(main, /^Developer/);
  const text = field(page, "Developer");
  await text.waitFor();
  await edit("First, by hand");
  await holds(text, "First, by hand");

  await text.fill("Mine");
  await edit("Second, by hand");
  await shows(field(page, "The other version"), "Second, by hand");
  await page.keyboard.type(", still typing");
  await page.reload();
  await holds(field(page, "Your version"), "Mine, still typing");
  expect(await readFile(file, "utf8")).toContain("Second, by hand");
  await press(page, "Use the other, and drop mine");
  await holds(text, "Second, by hand");

  await text.fill("Mine again");
  await edit("Third, by hand");
  await field(page, "Your version").fill("Both, merged");
  await press(page, "Save mine");
  await shows(main, "Saved");
  expect(await readFile(file, "utf8")).toBe("---\nname: Developer\n---\nBoth, merged\n");
});

test("full_ a new role can be given to an agent, and the city takes another domain", async ({
  home,
  page,
}) => {
  const { main } = await open(home, page);
  await follow(main, "Roles");
  await press(page, "New role");
  await field(page, "Name").fill("Coffee taster");
  await press(page, "Make the role");
  await field(page, "Coffee taster").fill("Taste each bean.");
  await press(page, "Save");
  await shows(main, "Saved");

  await follow(main, "Lines of work");
  await follow(main, /^Legal/);
  await press(page, "Use for this city");
  await shows(main, "Every agent is told this.");
  expect((await home.run(["cities", "current"])).domain).toBe("legal");

  await follow(page, "Buyer");
  await press(page, "Change…");
  await field(page, "Role").selectOption({ label: "Coffee taster" });
  await press(page.getByRole("dialog"), "Save");
  await eventually(async () => (await home.call("agents.list"))[0].role).toBe("coffee-taster");
});

test("a read-only city says so, and offers no Save", async ({ home, page }) => {
  const { path, main, text } = await open(home, page);
  const settings = join(path, "city.yml");
  await writeFile(settings, (await readFile(settings, "utf8")).replace("format: 1", "format: 9"));
  await shows(main, "was saved by a newer City Hall");
  expect(await text.isEditable()).toBe(false);
  expect(await page.getByRole("button", { name: "Save" }).count()).toBe(0);
});
