import { dirname } from "node:path";
import { expect } from "vitest";
import { eventually, field, follow, press, shows, test } from "./hall";

const skill = (name) => `---\nname: ${name}\ndescription: How to do ${name}.\n---\nDo it well.\n`;

test("a runtime is picked, given a key, and its own models are offered", async ({ home, page }) => {
  home.env.AGENTS_CITY_SECRETS = "file";
  const program = await home.install("claude", "elsewhere");
  await home.run(["cities", "create", "Product"]);
  await page.goto(await home.address());
  await follow(page, "Settings");
  await shows(field(page, "The cage"), "In force");
  expect(await field(page, "Known AI apps").getByText("Not installed").count()).toBe(5);

  const card = page.getByRole("listitem", { name: "Claude Code" });
  await card.getByText("I have it already").click();
  await field(card, "Path of its program").fill("~/nowhere");
  await press(card, "Use this program");
  await shows(card.getByRole("alert"), "nowhere");
  await field(card, "Path of its program").fill(program);
  await press(card, "Use this program");
  await shows(card, "Signed out");
  const claude = async () => (await home.call("runtimes.list"))[0];

  await press(card, "Give an API key…");
  await shows(page.getByRole("dialog"), "billed for each use");
  await field(page, "API key").fill("dummy");
  await press(page, "Use this key");
  await shows(card, "Billed for each use");

  await follow(page, "Hall");
  await press(page, "Choose an AI app for the chair");
  await field(page, "Claude Code").check();
  const { id, efforts } = (await claude()).models.findLast(({ efforts }) => efforts.length > 0);
  await field(page, "Model").selectOption(id);
  await field(page, "Effort").selectOption(efforts[0]);
  await press(page, "Save");
  const seat = async () => (await home.call("city.status")).seat;
  await eventually(seat).toMatchObject({ runtime: "claude", model: id, effort: efforts[0] });

  await home.call("seat.set", { model: "retired-model" });
  await follow(page.getByRole("navigation"), "Chair");
  await shows(field(page, "About Chair"), "retired-model");
  await press(page, "Change…");
  expect(await field(page, "Model, by name").inputValue()).toBe("retired-model");
  await page.keyboard.press("Escape");

  await follow(page, "Settings");
  await card.getByText("Program and account").click();
  await press(card, "Remove the API key");
  await shows(card, "Signed out");
  await field(page, "Agents that work at once").fill("2");
  await press(page, "Save");
  await eventually(() => home.call("settings.get")).toMatchObject({ maxAwake: 2 });
});

test("an agent whose runtime is missing leads to Settings", async ({ home, page }) => {
  await home.run(["cities", "create", "Product"]);
  await home.run(["seat", "--runtime", "codex"]);
  await home.run(["ask", "Hello"]);
  await page.goto(await home.address());
  await follow(page, "Set up its AI app");
  await shows(page.getByRole("listitem", { name: "Codex" }), "How to install Codex");
});

test("skills are given with a new agent, and a bad one loses nothing", async ({ home, page }) => {
  await home.install("claude");
  const minutes = dirname(await home.write("skills/minutes/SKILL.md", skill("minutes")));
  const letters = dirname(await home.write("skills/letters/SKILL.md", skill("letters")));
  await home.write("handbook/.claude/skills/filing/SKILL.md", skill("filing"));
  await home.run(["cities", "create", "Product"]);
  await page.goto(await home.address());

  await follow(page, "Add an agent");
  await field(page, "Agent name").fill("Clerk");
  for (const step of ["what it does", "role", "folders"]) await press(page, `Next: ${step}`);
  await field(page, "Path of a folder or file").fill("~/handbook");
  await press(page, "Next: AI app");
  await shows(page.getByRole("main"), "Claude Code cannot work yet");
  await press(page, "Next: skills");
  const add = async (path) => {
    await field(page, "Path of a skill’s folder or zip").fill(path);
    await press(page, "Add this skill");
  };
  await add("~/nowhere.zip");
  await shows(page.getByRole("alert"), "nowhere.zip");
  await add(minutes);
  await page.getByRole("button", { name: "Remove minutes" }).waitFor();
  await press(page, "Add the agent");

  const skills = field(field(page, "About Clerk"), "Skills");
  await shows(skills, "How to do minutes.");
  await shows(skills, "In handbook. How to do filing.");
  await add(letters);
  await shows(skills, "How to do letters.");
  await press(page, "Remove minutes");
  const names = async () => (await home.call("skills.list")).map(({ name }) => name).sort();
  await eventually(names).toEqual(["filing", "letters"]);
  expect(await home.run(["agents", "list"])).toHaveLength(1);
});
