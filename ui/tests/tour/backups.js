// A city of the original tool: what came with it, and then its export, reset and import.

import { mkdir, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";

const CITY = ".agents-city/owner-of-tests/bakery";
const ID = "city_0123456789abcdef0123456789abcdef";
const COMMITTEE = "delib_20250301100000_0a1b2c3d";

const CARD = `---
user: owner-of-tests
runs.seat: external
agents: [Counsel, Accounts]
kind.counsel: knowledge
runs.counsel: external
runs.accounts: terminal:aider --no-auto-commits
mounts.accounts: [ledger]
---
`;

const STATE = {
  schema: "agents-city/deliberation@1",
  id: COMMITTEE,
  status: "collecting",
  createdAt: "2025-03-01T10:00:00.000Z",
  city: { id: ID, address: "owner-of-tests/bakery", name: "Bakery" },
  brief: {
    question: "Should we renew the lease?",
    desiredOutcome: "A choice by Friday",
    definitionOfDone: ["The figures are checked"],
    participants: ["counsel"],
  },
  participantRepos: { counsel: "Counsel" },
};

export async function prepare(home) {
  await home.write(`${CITY}/city.yml`, `id: ${ID}\nname: Bakery\nowner: owner-of-tests\n`);
  await home.write(`${CITY}/owner-of-tests.md`, CARD);
  await home.write(`${CITY}/deliberations/${COMMITTEE}/state.json`, JSON.stringify(STATE));
  const mounts = join(home.path, CITY, "agents/counsel/mounts");
  await mkdir(mounts, { recursive: true });
  const lease = await home.write("Contracts/lease.md", "Ten years.");
  await symlink(dirname(lease), join(mounts, "contracts"));
}

export async function walk(home, you) {
  await you.press("Have a look");
  await you.scene("adoption", "Folders that were found");
  await you.press("Open: Should we renew");
  await you.scene("adoption-committee", "The original tool left this open.");

  await you.go({ city: ID, view: "city" });
  await you.reach("Start over");
  await you.scene("backups", "as the original tool left it");
  await you.dialog("reset", "Reset this city…", "Your folders are not touched");

  const { path } = await home.run(["export"]);
  await you.go({ city: ID, view: "cities" });
  await you.press("Import a city…");
  await you.scene("import-file", "Choose a file that City Hall exported");
  if (await you.inWindow()) {
    await you.drop(path);
  } else {
    await you.fill("Path of the file", path);
    await you.press("Open it");
  }
  await you.scene("import", "Where are its folders on this computer?");
}
