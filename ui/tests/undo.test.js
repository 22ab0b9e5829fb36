import { readdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { field, follow, openWithChair, press, shows, test } from "./hall";

test("a turn's changes are read and undone, and a later edit is kept", async ({ home, page }) => {
  const lease = "The rent is 900 a month.\nIt is due on the first Monday.\n";
  const docs = dirname(await home.write("contracts/lease.md", lease));
  await home.write("contracts/notes.txt", "Mine.");
  const read = (name) => readFile(join(docs, name), "utf8");
  const writes = (name, text) => ({ write: join(docs, name), text });
  const steps = [
    writes("lease.md", `${lease.replace("900", "950")}<b>Pets</b> are welcome.\n`),
    writes("notes.txt", "Rewritten."),
    writes("summary.md", "A summary."),
    { say: "I raised the rent." },
  ];
  const { log } = await openWithChair(home, page, []);
  const runtime = await home.scripted("legal", [{ steps }]);
  await home.run(["agents", "add", "Legal", "--runtime", runtime]);
  await home.call("agents.mount", { agent: "legal", src: docs, access: "write" });
  await follow(page.getByRole("navigation"), "Legal");
  await shows(page.getByRole("complementary", { name: "About Legal" }), "You can undo its changes");
  await field(page, "Message to Legal").fill("Raise the rent");
  await page.keyboard.press("Enter");

  const card = log.getByRole("region", { name: "Changed 3 files" });
  await card.getByRole("button", { name: "lease.md in contracts" }).click();
  const diff = page.getByRole("dialog");
  await shows(diff, "<b>Pets</b> are welcome.");
  expect(await diff.locator("mark").allInnerTexts()).toEqual(["900", "950"]);
  await page.keyboard.press("Escape");

  await press(card, "Undo lease.md");
  await shows(card, "1 file is back as before.");
  expect(await read("lease.md")).toBe(lease);

  await home.write("contracts/notes.txt", "Edited afterwards.");
  await press(card, "Undo all");
  await shows(card, "1 file was left as found");
  await page.reload();
  await shows(card, "The earlier version is beside it, as “notes (earlier version).txt”.");
  expect(await readdir(docs)).toEqual(["lease.md", "notes (earlier version).txt", "notes.txt"]);
  expect(await read("notes.txt")).toBe("Edited afterwards.");
  expect(await read("notes (earlier version).txt")).toBe("Mine.");
});

test("full_ the owner's own edit is apart and unticked, and an undo is put back from Changes", async ({
  home,
  page,
}) => {
  const docs = dirname(await home.write("contracts/lease.md", "Old."));
  await home.write("contracts/.film.mov.icloud", "");
  const read = (name) => readFile(join(docs, name), "utf8").catch(() => "");
  await openWithChair(home, page, []);
  const steps = [
    { write: join(docs, "lease.md"), text: "New." },
    { waitFor: join(docs, "mine.txt") },
  ];
  await home.run([
    "agents",
    "add",
    "Legal",
    "--runtime",
    await home.scripted("legal", [{ steps }]),
  ]);
  await home.call("agents.mount", { agent: "legal", src: docs, access: "write" });
  await follow(page.getByRole("navigation"), "Legal");
  const about = page.getByRole("complementary", { name: "About Legal" });
  await shows(about, "So agents can only read that.");
  await press(about, "Let them change it, with no undo");
  await shows(about, "You have agreed that agents may change");

  await field(page, "Message to Legal").fill("Rewrite it");
  await page.keyboard.press("Enter");
  await expect.poll(() => read("lease.md"), { timeout: 30_000 }).toBe("New.");
  await home.write("contracts/mine.txt", "Mine.");
  await shows(page.getByRole("main"), "Changed 1 file");
  await home.call("agents.remove", { agent: "legal" });

  await follow(page.getByRole("navigation"), "Files");
  await follow(page.getByRole("main"), "Made and changed");
  const card = page.getByRole("region", { name: "Changed 1 file" });
  const mine = card.getByRole("checkbox", { name: "Undo mine.txt too" });
  expect(await mine.isChecked()).toBe(false);
  await press(card, "Undo");
  await shows(card, "1 file is back as before.");
  expect([await read("lease.md"), await read("mine.txt")]).toEqual(["Old.", "Mine."]);
  await mine.check();
  await press(card, "Undo 1 ticked");
  await expect.poll(() => read("mine.txt")).toBe("");
  await press(card, "Put it back");
  await shows(card, "2 files are put back.");
  expect([await read("lease.md"), await read("mine.txt")]).toEqual(["New.", "Mine."]);

  // The removed agent is still read and restored as itself, though another has its name.
  await home.call("agents.add", { name: "Legal", runtime: "external" });
  await follow(page, "Settings");
  await follow(page, "This city");
  await follow(field(page, "Removed agents"), "Its conversations");
  await shows(page.getByRole("log"), "Rewrite it");
  await press(page, "Bring it back…");
  await field(page, "Agent name").fill("Old Legal");
  await press(page, "Next");
  await shows(page.getByRole("dialog", { name: "Bring Old Legal back?" }), docs);
  await press(page, "Bring it back");
  await field(page, "Message to Old Legal").waitFor();
  await shows(page.getByRole("log"), "Rewrite it");
});
