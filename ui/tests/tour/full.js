// Every screen of a city at work, whose agents are scripted.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { sitThrough } from "./committee.js";

const POLICY = "# Support\n\nA save opens in every version for two years.\n";
const NOTES = "# Version 2.0\n\nSaves are 30% smaller.\nThe update comes on Monday.\n";
const ANSWER = `I moved the date, and added what we promise in \`handbook/policy.md:3\`.

| Version | Its saves open |
|---|---|
| 1.3 | until May |
| 2.0 | for two years |`;

export async function prepare(home) {
  const at = (name) => join(home.path, name);
  const spend = (input, cost) => ({ spend: { input, output: input / 10, cost } });
  await home.write("Documents/handbook/policy.md", POLICY);
  await home.write("Documents/releases/notes.md", NOTES);
  await home.write("Documents/reports/saves.txt", "38 of 40 saves load.\n");
  await home.write("code/api/migrate.rs", "// Rollback is untested on 1.x saves.\n");

  await home.run(["cities", "create", "Product"]);
  await home.paint("#1f7a6d");
  await home.run(["cities", "create", "Bakery"]);
  await home.run(["cities", "create", "Old shop"]);
  await home.run(["cities", "archive", "Old shop"]);

  // Asked anything else, it holds its turn open. The walk speaks for an agent with no steps.
  const plays = (name, when, steps) =>
    home.scripted(name, [{ when: [when], steps }, { steps: [{ hang: true }] }]);
  const chair = await plays("chair", "Can we ship", [
    spend(42_000, 0.31),
    { say: "That depends on the migration, and on **what we promised** players. " },
    { say: "Delivery, Research and Quality each see a part of it, so a committee should decide." },
  ]);
  await home.call("seat.set", { runtime: chair });

  const rewritten = `${NOTES.replace("Monday", "Friday")}Old saves still open.\n`;
  const writing = [
    { tool: "Read handbook/policy.md", during: [] },
    {
      tool: "Edit releases/notes.md",
      during: [{ write: at("Documents/releases/notes.md"), text: rewritten }],
    },
    { write: at("Documents/releases/summary.md"), text: "Smaller saves, on Friday.\n" },
    spend(118_000, 0.84),
    { say: ANSWER },
  ];
  for (const [name, kind, folders, steps] of [
    ["Delivery", "code", ["code/api"]],
    ["Research", "knowledge", ["Documents/handbook"]],
    ["Quality", "code", ["Documents/reports"]],
    ["Writer", "knowledge", ["Documents/handbook", "Documents/releases"], writing],
    ["Support", "coordinator", [], [{ fail: "The request was not understood." }]],
  ]) {
    const runtime = steps ? await plays(name, "Please", steps) : "external";
    await home.call("agents.add", { name, kind, runtime });
    for (const folder of folders) {
      const access = /api|releases/.test(folder) ? "write" : "read";
      await home.call("agents.mount", { agent: name, src: at(folder), access });
    }
  }
  await home.call("away.seen");
  await home.run(["ask", "--wait", "Can we ship the new save format on Friday?"]);
}

export async function walk(home, you) {
  const { id: city, path } = await home.run(["cities", "current"]);
  const go = (view, id = "") => you.go({ city, view, id });
  async function ask(agent, text) {
    await go("agent", agent.toLowerCase());
    await you.fill(`Message to ${agent}`, text);
    await you.press("Send");
  }

  await go("hall");
  await you.dialog("away", "Catch up");
  await you.press("Dismiss");
  await go("knowledge", "goal");
  await you.fill("Goal", "Ship 2.0 without losing a save");
  await you.press("Save");
  await you.scene("knowledge-goal", "Saved");

  await ask("Writer", "Please bring the release notes up to date.");
  await you.scene("conversation", "Changed 2 files");
  await lookAroundAnAgent(you);
  await sitThrough(home, you, go);

  const asks = [{ when: ["Please"], steps: [{ permission: "cargo test -p saves" }] }];
  const runtime = await home.scripted("Delivery", asks);
  await home.call("agents.update", { agent: "delivery", runtime, approvals: "ask" });
  await ask("Delivery", "Please run the tests.");
  await you.scene("permission", "cargo test -p saves");
  await ask("Support", "Please sum up this week’s tickets.");
  await you.scene("failure", "could not finish");
  await go("needs-you");
  await you.scene("needs-you", "cargo test -p saves");
  await go("hall");
  await you.scene("hall", "Show as list");
  await you.dialog("map-key", "How to read the map");
  await you.press("Show as list");
  await you.scene("hall-list", "Show as map");
  await you.press("Show as map");
  await you.press("Search");
  await you.fill("Search", "save");
  await you.scene("palette", "Friday");
  await you.close();
  await you.dialog("city-menu", "Product: switch city");

  const shell = "terminal:/bin/sh -c 'stty -echo; echo Awake; exec cat >/dev/null'";
  await home.call("agents.add", { name: "Shell", runtime: shell });
  await ask("Shell", "Wake up");
  await you.scene("terminal", "Awake");

  await go("knowledge");
  await you.fill("Standing instructions", "Answer in one paragraph.");
  await you.see("Not saved yet");
  await writeFile(join(path, "AGENTS.md"), "Cite every file that you rely on.\n");
  await you.scene("knowledge-clash", "The other version");
  await you.press("Roles");
  await you.scene("knowledge-roles", "Developer");
  await you.dialog("new-role", "New role");
  await you.press("Developer");
  await you.scene("knowledge-role", "Preview");
  await go("usage");
  await you.scene("usage", "By agent");
  await you.dialog("budget", "Change the budget…");
  await go("settings");
  await you.press("Run a health check");
  await you.see("Details, for reporting a problem");
  await you.press("Health");
  await you.scene("health", "Health");
  await go("city");
  await you.dialog("archive", "Archive this city…");
  await you.press("Pause the city");
  await go("cities");
  await you.scene("cities-paused", "Old shop");
  await you.press("Resume the city");
  await go("new-agent");
  await you.scene("new-agent", "What is this agent called?");
  await go("new-city");
  await you.scene("new-city", "Another city");
  await you.press("Watch a demo");
  await you.scene("demo", "has called a committee");
}

async function lookAroundAnAgent(you) {
  await you.dialog("preview", "policy.md, line 3", "two years");
  await you.dialog("diff", "notes.md", "Friday");
  await you.dialog("conversations", "Conversations:");
  for (const verb of ["Rename", "Erase"]) {
    await you.press("Conversations:");
    await you.dialog(`conversation-${verb.toLowerCase()}`, verb, `${verb} this conversation`);
  }
  await you.dialog("agent-change", "Change…");
  await you.dialog("agent-approvals", "Choose when it asks…");
  await you.press("Advanced");
  await you.reach("Grant something…");
  await you.scene("agent-advanced", "Grant something…");
  await you.dialog("agent-grant", "Grant something…");
  await you.dialog("agent-uncage", "Let it out of the cage…");
  await you.dialog("agent-remove", "Remove this agent…");
}
