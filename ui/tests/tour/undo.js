// A turn that removed, moved and changed files while the owner saved one too, and its undo.

import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { until } from "./visitor.js";

export async function prepare(home) {
  await home.run(["cities", "create", "Product"]);
  const books = dirname(await home.write("Books/ledger.csv", "month,rent\nMay,900\n"));
  for (const name of ["scan1.pdf", "2024/old.txt", "notes.md", ".interview.mov.icloud"]) {
    await home.write(`Books/${name}`, name);
  }
  const ledger = { write: join(books, "ledger.csv"), text: "month,rent\nMay,950\n" };
  const steps = [ledger, { waitFor: join(books, "Reminder.txt") }, { say: "I have tidied up." }];
  const scripted = await home.scripted("accounts", [{ steps }]);
  const tidies = `acp:/bin/sh -c '(cd "$0" && rm -r 2024 && mv scan1.pdf Acme.pdf); exec "$@"' '${books}' `;
  await home.run([
    "agents",
    "add",
    "Accounts",
    "--runtime",
    scripted.replace("acp:", () => tidies),
  ]);
  await home.call("agents.mount", { agent: "accounts", src: books, access: "write" });
  const answered = home.run(["ask", "--agent", "accounts", "--wait", "Please tidy the books."]);
  await until("its edit", async () => (await readFile(ledger.write, "utf8")) === ledger.text);
  await home.write("Books/notes.md", "Ring the landlord.");
  await home.write("Books/Reminder.txt", "Monday");
  await answered;
}

export async function walk(home, you) {
  await you.press("Accounts");
  await you.scene("card", "Removed 1 file and changed 2");
  await you.press("Files");
  await you.press("Made and changed");
  await you.press("Undo all");
  await you.scene("undone", "Put it back");
}
