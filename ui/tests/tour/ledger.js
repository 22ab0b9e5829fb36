// The chronicle: empty, with a day's work and an edited card, and its two dialogs.

import { appendFile } from "node:fs/promises";
import { join } from "node:path";

export async function prepare(home) {
  await home.run(["cities", "create", "Product"]);
  await home.run(["agents", "add", "Research", "--runtime", "external"]);
}

export async function walk(home, you) {
  await you.press("More");
  await you.press("History");
  await you.scene("chronicle-empty", "Nothing has happened yet");

  const { id } = await home.run(["task", "open", "--title", "Compare three couriers"]);
  await home.run(["task", "claim", id, "--as", "research"]);
  await home.run(["reserve", "couriers.md", "--as", "research"]);
  await home.run(["task", "settle", id, "--quality", "4"]);
  await home.call("lesson.file", { text: "Ask for prices with tax included" });
  const { root } = await home.run(["reconcile"]);
  const line = "- 2026-01-05 09:12 | research | drafted an outline | - | covers all three\n";
  await appendFile(join(root, "chronicle.md"), line);
  await you.scene("chronicle", "drafted an outline");
  await you.dialog("chronicle-report", "Save a report…", "Who it is for");
  await you.dialog("chronicle-ledger", "Where it is kept…", "It is kept with the city");
  await appendFile(join(root, "citizens/research/capability_card.yml"), "tool: an editor\n");
  await you.scene("chronicle-edited-card", "were changed outside City Hall");
}
