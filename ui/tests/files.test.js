import { writeFileSync } from "node:fs";
import { chmod, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { eventually, field, follow, openWithChair, press, shows, test } from "./hall.js";
import { writePapers } from "./tour/files.js";

async function withPapers(home, page, rules = []) {
  const opened = await openWithChair(home, page, rules);
  const papers = await writePapers(home);
  await home.call("agents.mount", { agent: "seat", src: papers });
  return { ...opened, papers, dialog: page.getByRole("dialog"), main: page.getByRole("main") };
}

async function browse(page, folder) {
  await follow(page.getByRole("navigation", { name: "City" }), "Files");
  await follow(page.getByRole("main"), folder);
}

test("a long folder draws only what is in sight, and follows the disk", async ({ home, page }) => {
  await openWithChair(home, page, []);
  const folder = dirname(await home.write("Bills/Bill 1.txt", "One"));
  for (let number = 2; number <= 1500; number++) {
    writeFileSync(join(folder, `Bill ${number}.txt`), `Number ${number}`);
  }
  await home.call("agents.mount", { agent: "seat", src: folder, access: "read" });
  await browse(page, "Bills");
  const list = page.getByRole("listbox", { name: "Files and folders" });
  await shows(page.getByRole("main"), "1,500 items");
  await shows(page.getByRole("main"), "Can read");
  expect(await list.getByRole("option").count()).toBeLessThan(60);

  await list.press("End");
  await shows(list.getByRole("option", { selected: true }), "Bill 1500.txt");
  await rm(join(folder, "Bill 1500.txt"));
  await shows(list.getByRole("option", { selected: true }), "Bill 1499.txt");
  await home.write("Bills/Bill 1501.xlsx", "PK\x03\x04 and no more");
  await shows(list.getByRole("option", { name: "Bill 1501.xlsx" }), "It is damaged");
  await list.press("ArrowUp");
  await list.press("Enter");
  await shows(page.getByRole("dialog"), "Number 1498");
});

test("Ctrl-K opens a file at the boxed words, and pages turn and zoom", async ({ home, page }) => {
  const { message } = await withPapers(home, page);
  await message.waitFor();
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Search" }).fill("Señorial");
  await page.getByRole("option", { name: /^lease\.pdf/ }).click();
  const dialog = page.getByRole("dialog", { name: "lease.pdf" });
  await dialog.getByRole("img", { name: "Page 3" }).waitFor();
  await dialog.getByRole("img", { name: "The quoted words" }).waitFor();

  const stage = dialog.getByRole("region", { name: "lease.pdf" });
  await stage.press("ArrowLeft");
  const second = dialog.getByRole("img", { name: "Page 2" });
  await second.waitFor();
  expect(await dialog.getByRole("img", { name: "The quoted words" }).count()).toBe(0);
  for (let step = 0; step < 3; step++) await press(dialog, "Zoom in");
  await shows(dialog, "200%");
  await eventually(() => second.evaluate((it) => it.naturalHeight)).toBeGreaterThan(2000);
  await press(dialog, "Show its text");
  await shows(stage, "ninety days of written notice");
});

test("a mail's words stay words, its attachment opens, and one can ask", async ({ home, page }) => {
  const { dialog, log } = await withPapers(home, page, [{ steps: [{ say: "By Friday." }] }]);
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  await browse(page, "Papers");
  await page.getByRole("option", { name: "offer.eml" }).click();
  await shows(dialog, "<img src=x onerror=alert(1)>");
  await dialog.getByRole("img", { name: "receipt.png" }).waitFor();
  await dialog.getByRole("button", { name: /^lease\.pdf/ }).click();
  await dialog.getByRole("img", { name: "Page 1" }).waitFor();
  await press(dialog, "Back to offer.eml");
  await shows(dialog, "Your new lease");
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  expect(fetched.filter((url) => /seen\.png|\/x$/.test(url))).toEqual([]);

  await press(dialog, "Ask about it");
  await field(page, "Your question").fill("When must we sign?");
  await field(page, "Your question").press("Enter");
  await shows(log, `This is about “${join(home.path, "Papers/offer.eml")}”.`);
  await shows(log, "By Friday.");
});

test("what an agent made opens in its app, and a script only here", async ({ home, page }) => {
  const opener = await home.write("bin/xdg-open", '#!/bin/sh\necho "$1" >> "$HOME/opened"\n');
  await chmod(opener, 0o755);
  home.env.PATH = `${dirname(opener)}:${home.env.PATH}`;
  const steps = [
    { call: "documents_save", input: { path: "papers/plan.docx", markdown: "# Plan" } },
    { write: join(home.path, "Papers/read me.txt"), text: "#!/bin/sh\necho hello\n" },
    { say: "Done." },
  ];
  const { ask, log, dialog, main, papers } = await withPapers(home, page, [{ steps }]);
  await ask("Write the plan");
  const card = page.getByRole("region", { name: "Changed 2 files" });
  await press(card, "Open read me.txt");
  await shows(dialog, "does not open a file with a macro or a script");
  await shows(dialog, "echo hello");
  await press(dialog, "Close");
  await press(card, "Open plan.docx");
  const opened = () => readFile(join(home.path, "opened"), "utf8").catch(() => "");
  await eventually(opened).toBe(`${join(papers, "plan.docx")}\n`);

  await browse(page, "Made and changed");
  await shows(main.getByRole("article"), "“Write the plan”");
  await follow(main, "Show the turn");
  await shows(log.locator(".sought"), "plan.docx");
});

test("an attached picture is shown in its message", async ({ home, page }) => {
  const { papers, log, dialog } = await withPapers(home, page, [{ steps: [{ say: "Seen." }] }]);
  const { id } = await home.call("attachments.copy", { path: join(papers, "receipt.png") });
  await home.call("ask", { text: "What is this?", attachments: [id] });
  await shows(log, "Seen.");
  const picture = log.getByRole("img", { name: "receipt.png" });
  await eventually(() => picture.evaluate((it) => it.naturalWidth)).toBe(368);
  await picture.click();
  await dialog.getByRole("img", { name: "Page 1" }).waitFor();
});
