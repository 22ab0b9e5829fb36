// The folders of two agents, a document of each kind, a search, and what an agent made.

import { copyFile, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ROOT, SAMPLES } from "../home.js";

const RECEIPT = join(ROOT, "src-tauri/crates/pages/tests/fixtures/receipt.png");

/** Gives the folder. */
export async function writePapers(home) {
  const papers = dirname(await home.write("Papers/notes.md", "# Notes\n\nRing the landlord.\n"));
  await home.write("Papers/Tax/2025.csv", "Month;Rent\nMay;1.450,00\n");
  for (const name of ["lease.pdf", "locked.pdf", "costs.xlsx", "minutes.docx", "pitch.pptx"]) {
    await copyFile(join(SAMPLES, name), join(papers, name));
  }
  await copyFile(RECEIPT, join(papers, "receipt.png"));
  const attached = async (name) =>
    `--b\nContent-Type: application/octet-stream; name="${name}"\n` +
    `Content-Transfer-Encoding: base64\n\n${await readFile(join(papers, name), "base64")}\n`;
  await home.write(
    "Papers/offer.eml",
    "From: Lettings <lettings@example.com>\nTo: shop@example.com\nSubject: Your new lease\n" +
      "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n" +
      "--b\nContent-Type: text/html\n\n<p>Please sign <b>both</b> copies.</p>" +
      "<p>&lt;img src=x onerror=alert(1)&gt;</p><script>window.ran = true</script>" +
      `<img src="/seen.png">\n${await attached("lease.pdf")}${await attached("receipt.png")}--b--\n`,
  );
  return papers;
}

export async function prepare(home) {
  await home.run(["cities", "create", "Product"]);
  const papers = await writePapers(home);
  const input = { path: "papers/Summary.docx", markdown: "# Summary\n\nThe rent is 1,450 euros." };
  const steps = [{ call: "documents_save", input }, { say: "I have saved the summary." }];
  const runtime = await home.scripted("counsel", [{ steps }]);
  await home.run(["agents", "add", "Counsel", "--runtime", runtime]);
  await home.run(["agents", "add", "Accounts", "--runtime", "external"]);
  await home.call("agents.mount", { agent: "counsel", src: papers });
  await home.call("agents.mount", { agent: "accounts", src: papers, access: "read" });
  await home.call("agents.mount", { agent: "accounts", src: join(papers, "Tax") });
  const { id } = await home.call("attachments.copy", { path: RECEIPT });
  await home.call("ask", { agent: "counsel", text: "Sum up the lease.", attachments: [id] });
}

export async function walk(home, you) {
  const { id: city } = await home.call("cities.current");
  async function open(scene, file, words) {
    await you.go({ city, view: "files", id: "papers", ...file });
    await you.scene(scene, words);
    await you.close();
  }
  await you.press("Files");
  await you.press("Papers");
  await you.see("Summary.docx");
  await you.scene("folder", "could not be read");
  const cited = { path: "papers/lease.pdf", place: "page 2", quotation: "ninety days of written" };
  await you.go({ city, view: "files", id: "papers", ...cited });
  await you.reach("The quoted words");
  await you.scene("page", "of 3");
  await you.close();
  await open("sheet", { path: "papers/costs.xlsx", place: "Costs!B2:B3" }, "3,100.50");
  const roof = { path: "papers/minutes.docx", place: "paragraph 2", quotation: "repair the roof" };
  await open("word", roof, "Minutes of the March");
  await open("mail", { path: "papers/offer.eml" }, "Your new lease");
  await open("locked", { path: "papers/locked.pdf" }, "locked with a password");
  await you.dialog("ask", "Ask about it", "Whom to ask");
  await you.press("All folders");
  await you.scene("folders", "could not be read");
  await you.fill("Search all files", "lease");
  await you.scene("search", "offer.eml");
  await you.press("Made and changed");
  await you.see("Summary.docx");
  await you.scene("made", "Sum up the lease.");
  await you.press("Show the turn");
  await you.scene("turn", "I have saved the summary.");
}
