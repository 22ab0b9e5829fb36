import { readFile, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { eventually, field, follow, press, shows, test } from "./hall";

const theAgent = (home) => async () => (await home.run(["agents", "list"]))[0];

async function openWizard(home, page) {
  await page.goto(await home.address());
  await follow(page, "Add an agent");
}

async function paste(page, path) {
  await field(page, "Path of a folder or file").fill(path);
  await press(page, "Add this path");
}

test("no answer is lost to Back, or to a restart of the core", async ({ home, page }) => {
  const handbook = dirname(await home.write('Hand, "book"/policy.md', "Two years.\n"));
  const city = await home.run(["cities", "create", "Product"]);
  await openWizard(home, page);
  await field(page, "Agent name").fill("chair");
  await press(page, "Next: what it does");
  await shows(page.getByRole("alert"), "could be taken for the chair");
  await field(page, "Agent name").fill("研究");
  await press(page, "Next: what it does");
  await field(page, "Keeps track of plans").check();
  await press(page, "Next: role");
  await field(page, "Show roles from").selectOption({ label: "Research" });
  await field(page, "Methodologist").check();
  await press(page, "Next: folders");
  await paste(page, handbook);
  await field(page, 'Access to Hand, "book"').selectOption({ label: "Can change" });

  await press(page, "Back");
  expect(await field(page, "Methodologist").isChecked()).toBe(true);
  await press(page, "Back to Name");
  expect(await field(page, "Agent name").inputValue()).toBe("研究");
  for (const step of ["what it does", "role", "folders", "AI app"])
    await press(page, `Next: ${step}`);
  await field(page, "I will connect it myself").check();
  const draft = join(home.path, ".agents-city/.runtime/cities", city.id, "drafts/new-agent.json");
  await eventually(() => readFile(draft, "utf8")).toContain("external");

  await page.evaluate(() => localStorage.clear());
  await home.run(["core", "stop"]);
  await openWizard(home, page);
  await press(page, "Add the agent");
  await shows(field(page, "About 研究"), "Keeps track of plans");
  expect(await theAgent(home)()).toMatchObject({
    name: "研究",
    role: "methods",
    runtime: "external",
    mounts: [{ target: handbook, access: "write" }],
  });
  await follow(page, "Add an agent");
  expect(await field(page, "Agent name").inputValue()).toBe("");
});

test("folders are recognised, and a sentence says what they allow", async ({ home, page }) => {
  await home.write("Documents/Notes/one.md", "");
  await home.write("Films/.long.mov.icloud", "");
  await home.write("code/web/.git/HEAD", "ref: refs/heads/main\n");
  await home.run(["cities", "create", "Product"]);
  await openWizard(home, page);
  await press(page, "Set up Developer");
  const [folders, summary] = [field(page, "Folders"), field(page, "Summary")];

  await press(page, "Choose a folder…");
  const picker = page.getByRole("dialog");
  await field(picker, "Go to a path").fill("~/nowhere");
  await page.keyboard.press("Enter");
  await shows(picker.getByRole("alert"), "There is no folder at");
  await press(field(picker, "Places"), "Home");
  for (const button of ["code", "web", "Choose “web”"]) await press(picker, button);
  await shows(folders, "code/web · a code project (main)");
  await shows(summary, "Developer will be able to read web, but not change it.");

  await paste(page, "~/nowhere");
  await shows(page.getByRole("alert"), "does not exist");
  expect(await field(page, "Path of a folder or file").inputValue()).toBe("~/nowhere");
  await paste(page, "~/Documents/Notes");
  await field(page, "Access to Notes").selectOption({ label: "Can change" });
  await shows(summary, "read web, and change Notes. You can review and undo its changes.");
  await paste(page, "~/Films");
  await field(page, "Access to Films").selectOption({ label: "Can change" });
  await shows(folders, "No copy can be kept of “long.mov”");
  await shows(summary, "It can only read what Undo cannot cover.");

  await paste(page, "~/code/web/");
  await paste(page, "~");
  await shows(folders, "This is your whole home folder");
  await shows(summary, "read your whole home folder and web");
  expect(await folders.getByRole("listitem").count()).toBe(4);

  for (const step of ["AI app", "skills"]) await press(page, `Next: ${step}`);
  await field(page, "Path of a skill’s folder or zip").fill("~/Documents/Notes");
  await press(page, "Add the agent");
  await shows(page.getByRole("alert"), "it is not a skill");
  expect(await theAgent(home)()).toBeUndefined();
});

test("full_ an agent's page changes it, and finds a folder that has moved", async ({
  home,
  page,
}) => {
  const handbook = dirname(await home.write("Documents/Handbook/policy.md", "Two years.\n"));
  await home.run(["cities", "create", "Product"]);
  await home.run(["agents", "add", "Clerk", "--runtime", "external"]);
  const agent = theAgent(home);
  await page.goto(await home.address());
  await follow(page.getByRole("navigation"), "Clerk");
  await paste(page, handbook);
  await eventually(agent).toMatchObject({ mounts: [{ access: "read" }] });
  await field(page, "Access to Handbook").selectOption({ label: "Can change" });
  await eventually(agent).toMatchObject({ mounts: [{ access: "write" }] });

  await home.call("agents.mount", { agent: "seat", src: handbook, access: "read" });

  await press(page, "Change…");
  await field(page, "Agent name").fill("Chair");
  await press(page, "Save");
  await shows(page.getByRole("alert"), "could be taken for the chair");
  await field(page, "Agent name").fill("Methods");
  await field(page, "Keeps track of plans").check();
  await press(page, "Save");
  await eventually(agent).toMatchObject({ name: "Methods", kind: "coordinator" });

  const moved = join(dirname(handbook), "Rules");
  await rename(handbook, moved);
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await shows(field(page, "Folders"), "Missing");
  await page.getByRole("link", { name: "Needs you 1" }).waitFor();
  expect(await field(page, "About Methods").innerText()).not.toContain("can search");
  await press(page, "Find it…");
  for (const button of ["Rules", "Choose “Rules”"]) await press(page.getByRole("dialog"), button);
  await eventually(agent).toMatchObject({
    mounts: [{ name: "handbook", target: moved, access: "write", missing: false }],
  });
  await shows(field(page, "Folders"), "Documents/Rules");
  expect(await home.call("agents.mounts", { agent: "seat" })).toMatchObject([
    { name: "handbook", target: moved, access: "read" },
  ]);

  const plan = { kind: "ask", every: "day", at: "09:00", text: "Any news?", agents: ["clerk"] };
  await home.call("routine.set", { plan });
  await press(page, "Remove this agent…");
  await shows(page.getByRole("dialog"), "Any news?");
  await press(page, "Remove the agent");
  await eventually(agent).toBeUndefined();
});
