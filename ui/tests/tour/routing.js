// Track records, lessons, guardrails and reservations, after a few tasks.

import { dirname } from "node:path";

const TEAM = { Delivery: "dev", Writer: "content", Quality: "quality" };
const RESULTS = [
  ["delivery", "Migrate the saves", "code", 3],
  ["delivery", "Find the crash on start", "debugging", 5],
  ["delivery", "Shrink the download", "code", 4],
  ["delivery", "Speed up loading", "code", 5],
  ["writer", "Write the release notes", "writing", 4],
];

export async function prepare(home) {
  await home.run(["cities", "create", "Product"]);
  await home.paint("#1f7a6d");
  for (const [name, role] of Object.entries(TEAM)) {
    await home.call("agents.add", { name, role, runtime: "external" });
  }
  const src = dirname(await home.write("Documents/handbook/policy.md", "# Support\n"));
  await home.call("agents.mount", { agent: "writer", src });
}

async function work(home) {
  for (const [agent, title, tag, quality] of RESULTS) {
    const { id } = await home.call("task.open", { title, agent, tags: [tag] });
    await home.call("task.settle", { taskId: id, quality });
  }
  const text = "Saves from 1.x have no version field. Test every migration with one of them.";
  const effects = [{ agent: "quality", delta: 0.05 }];
  await home.call("lesson.file", { text, taskId: "migrate-the-saves", effects });
  await home.call("guardrail.add", { text: "Every figure names its source." });
  const propose = ["--tags", "code", "--command", "make test-saves", "--as", "quality"];
  await home.run(["guardrail", "add", "Old saves still load.", ...propose]);
  await home.run(["reserve", "handbook/policy.md", "--note", "For 2.0", "--as", "writer"]);
  await home.call("task.open", { title: "Repair the backups", tags: ["code"], hold: true });
  await home.call("routing.apply", { taskId: "repair-the-backups" });
}

export async function walk(home, you) {
  const { id: city } = await home.run(["cities", "current"]);
  await you.go({ city, view: "lessons" });
  await you.scene("no-lessons", "Nothing has been learnt yet");
  await work(home);
  await you.scene("lessons", "make test-saves");
  await you.dialog("lesson-form", "New lesson", "What to do next time");
  await you.dialog("guardrail-form", "New standing check", "What must be true");

  await you.press("More");
  await you.press("Track records");
  await you.scene("records", "4 scores");
  await you.dialog("card-form", "Edit the strengths of Delivery", "What it is good at");
  await you.dialog("policy", "How tasks are given out", "Whoever should do it best");

  await you.press("More");
  await you.press("Reservations");
  await you.scene("reservations", "handbook/policy.md");
  await you.dialog("reserve-form", "Reserve for yourself", "For how long");

  await you.go({ city, view: "tasks", id: "repair-the-backups" });
  await you.reach("Why this agent?");
  await you.scene("why", "looked best suited");
  await you.press("The figures");
  await you.scene("figures", "is expected to earn");
}
