// Registers: a first job, a register with a doubtful cell and its page, the form, and Needs you.

import { join } from "node:path";

const soon = new Date(Date.now() + 5 * 24 * 3600 * 1000).toISOString().slice(0, 10);
const INVOICES = [
  ["boxes.txt", "Sample Boxes Ltd", "2026-09-02", "£212.50", "2026-10-02"],
  ["courier.txt", "Sample Couriers", "2026-09-30", "£1,277.20", soon],
  ["verlag.txt", "Musterverlag GmbH", "2026-09-14", "1.140,00 €", "2026-10-14"],
  ["windows.txt", "Sample Window Cleaning", "2026-09-21", "£48.00", "2026-10-05"],
];
const COLUMNS = ["Supplier", "Date", "Amount", "Due date"];

/** Accounts has four invoices and a file that cannot be read. It misreads the last amount. */
export async function prepare(home) {
  await home.run(["cities", "create", "Bookshop"]);
  await home.write("Invoices/locked.pdf", "%PDF-1.7\nNothing\n%%EOF\n");
  const steps = [];
  for (const [name, ...lines] of INVOICES) {
    await home.write(`Invoices/${name}`, lines.map((it, at) => `${COLUMNS[at]}: ${it}`).join("\n"));
    const cells = lines.map((quote, at) => {
      const value = quote.replace("£48", "£84");
      return { column: COLUMNS[at], value, quote, place: `line ${at + 1}` };
    });
    steps.push({ call: "register_fill", input: { file: `invoices/${name}`, cells } });
  }
  steps.push({ call: "task_submit", input: { summary: "Filled in." } });
  const runtime = await home.scripted("accounts", [{ when: ["register_fill"], steps }]);
  await home.run(["agents", "add", "Accounts", "--runtime", runtime]);
  await home.call("agents.mount", { agent: "accounts", src: join(home.path, "Invoices") });
}

export async function walk(home, you) {
  await you.press("Accounts");
  await you.scene("first-job", "Keep a register of the invoices");
  await you.press("Keep a register of the invoices");
  await you.see("4 rows. Press");
  await you.scene("register", "Up to date");
  await you.dialog("register-cell", "84.00 GBP", "does not say 84.00 GBP");
  await you.dialog("register-form", "Change…", "Who reads the files");
  await you.reach("Not read");
  await you.scene("register-unread", "1 file not read");
  await you.press("Registers");
  await you.scene("registers", "4 rows from Invoices");
  const proposal = { kind: "ask", every: "file", folder: "invoices", text: "Is this one correct?" };
  await home.call("routine.propose", proposal);
  await you.press("Needs you");
  await you.see("A date is coming up");
  await you.scene("register-needs", "When files arrive in Invoices");
}
