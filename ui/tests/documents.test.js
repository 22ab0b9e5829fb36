import { copyFile, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { follow, openWithChair, press, shows, test } from "./hall.js";
import { SAMPLES } from "./home.js";

async function withPapers(home, page) {
  const opened = await openWithChair(home, page, [{ steps: [{ say: "Sign **on Monday**." }] }]);
  const folder = join(home.path, "papers");
  await mkdir(folder);
  for (const name of ["lease.pdf", "locked.pdf"]) {
    await copyFile(join(SAMPLES, name), join(folder, name));
  }
  await home.run(["agents", "add", "Counsel", "--runtime", "external"]);
  await home.run(["agents", "mount", "--agent", "counsel", "--src", folder]);
  return opened;
}

test("a cited page opens in the file, and the act is saved for Word", async ({ home, page }) => {
  await withPapers(home, page);
  const { deliberationId } = await home.run(["committee", "open"], {
    question: "Can we leave the shop?",
    desiredOutcome: "A date",
    definitionOfDone: "The clause is cited",
    participants: "counsel",
  });
  await home.run(["committee", "respond", deliberationId, "--as", "counsel"], {
    stance: "support",
    recommendation: "Give notice now",
    evidence: ['papers/lease.pdf:page 2 "ninety days"', 'papers/lease.pdf:page 1 "no rent"'],
  });
  await follow(page, "Decisions");
  await follow(page, "Can we leave the shop?");
  await shows(page.getByRole("button", { name: "lease.pdf, page 1" }), "not found");
  await page.getByRole("button", { name: "lease.pdf, page 2" }).click();
  await press(page, "Show it in the file");
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("img", { name: "Page 2" }).waitFor();
  await press(dialog, "Show its text");
  await shows(dialog, "ninety days of written notice");
  await press(dialog, "Close");

  await page.getByRole("button", { name: "Open the record" }).click();
  const downloading = page.waitForEvent("download");
  await press(dialog, "Save for Word");
  const download = await downloading;
  expect(download.suggestedFilename()).toBe("Can we leave the shop.docx");
  await download.saveAs(join(home.path, "papers/act.docx"));
  const saved = await home.run(["documents", "read", "--agent", "counsel", "papers/act.docx"]);
  expect(saved.text).toContain("Give notice now");
});

test("an answer prints alone, and an agent's page names what is unread", async ({ home, page }) => {
  const { ask, log } = await withPapers(home, page);
  await ask("When do we sign?");
  await shows(log, "Sign on Monday.");
  // A headless browser has no dialog to answer, so the test prints in its place.
  await page.evaluate(() => (window.print = () => (window.askedToPrint = true)));
  await press(log, "Print or PDF");
  await page.waitForFunction(() => window.askedToPrint);
  const path = join(home.path, "papers/answer.pdf");
  await page.pdf({ path });
  const printed = await home.run(["documents", "read", "--agent", "counsel", "papers/answer.pdf"]);
  expect(printed.text).toBe("[page 1] Sign on Monday.");

  await follow(page, "Counsel");
  await shows(page.getByRole("main"), "It can search 2 files in “papers”.");
  await page.getByText("1 could not be read").click();
  await shows(page.getByRole("main"), "locked with a password");
});
