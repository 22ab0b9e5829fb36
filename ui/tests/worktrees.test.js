import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, field, follow, press, shows, test } from "./hall";
import { accept, inShop, open, prepare } from "./tour/worktrees.js";

test("a task's work is set up, read, sent back, merged and undone", async ({ home, page }) => {
  await prepare(home);
  await page.goto(await home.address());
  await field(page, "Tea shop: switch city").click();
  await page.getByRole("menuitem", { name: "Settings" }).click();
  const settings = page.getByRole("form", { name: "shop" });
  await field(settings, "Set-up command").fill("echo Installed > set-up.txt");
  // Saving approves the command, so the second half of a double click does not.
  const save = settings.getByRole("button", { name: "Save" });
  await save.click({ trial: true });
  await save.dispatchEvent("click", { detail: 2 });
  expect(await settings.innerText()).not.toContain("Saved.");
  expect(await save.getAttribute("aria-busy")).toBe("false");
  await press(settings, "Save");
  await shows(settings, "Saved.");

  const id = await open(home);
  await accept(home, id);
  await follow(page.getByRole("navigation"), "Tasks");
  await follow(page.getByRole("main"), "Count every item");
  await press(field(page, "Next step"), "See the changes");
  expect(await field(page, "Changes").evaluate((it) => it.matches(":focus"))).toBe(true);
  const branch = page.getByRole("region", { name: "Changes in shop" });
  await shows(branch, "4 files in shop");
  const ignored = branch.getByRole("group", { name: "Extra files" });
  await shows(ignored, "totals.csv");
  await branch.getByText("basket.js").click();
  await shows(branch.getByRole("table"), "item.count; // <b>each</b>");

  await press(page, "Ask for changes");
  await field(page, "What should change?").fill("Look again");
  await press(page, "Send it back");
  await shows(branch, "You can accept the changes once the task is over.");
  await accept(home, id);
  await shows(field(page, "Next step"), "Its changes wait for you.");
  // The line that says what is under way moves the buttons when it goes.
  await eventually(async () => (await home.call("worktree.get", { taskId: id })).doing).toBe(null);
  await page.getByText("Saving the work").waitFor({ state: "detached" });
  expect(await inShop(home, "ls")).toBe("basket.js");
  await inShop(home, "echo Mine > basket.js");
  await press(branch, "Accept the changes");
  await shows(branch.getByRole("alert"), "your own edits to basket.js");
  expect(await branch.innerText()).not.toMatch(/merge|commit|branch/i);
  await press(branch, "Accept, and keep mine too");
  await shows(branch, "Accepted");
  expect(await inShop(home, "cat 'basket (your version).js'")).toBe("Mine");
  await shows(ignored, "are kept for you");
  expect(await inShop(home, "cat set-up.txt")).toBe("Installed");

  const documents = page.getByRole("region", { name: "Changes in your folders" });
  await press(documents, "Undo the task's changes");
  await shows(documents, "1 file is back as before.");
  expect(await readFile(join(home.path, "handbook/till.md"), "utf8")).toContain("one of each");
});
