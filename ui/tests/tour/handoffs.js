// Handoffs of each priority, with links, a file, a blocked task and a circle.

import { dirname } from "node:path";

const send = (home, from, input) => home.run(["handoff", "send", "--as", from], input);

export async function prepare(home) {
  await home.run(["cities", "create", "Product"]);
  await home.paint("#1f7a6d");
  for (const name of ["Quality", "Delivery"]) {
    await home.run(["agents", "add", name, "--runtime", "external"]);
  }
  const note = await home.write("reports/old-saves-load.md", "Every 1.x save opens in 2.0.\n");
  await home.write("reports/saves.txt", "38 of 40 saves load.\n");
  await home.call("agents.mount", { agent: "quality", src: dirname(note) });
  await home.call("task.open", { title: "Test the migration", agent: "quality" });

  await send(home, "quality", {
    to: "delivery",
    topic: "The sample saves are in",
    found: "I have 40 real saves to test [[old saves load]] with.",
    meaning: "You can stop making your own.",
    action: "build on artifact",
  });
  await send(home, "quality", {
    to: "delivery",
    topic: "Two saves from 1.3 do not load",
    found: "Two of [[h-1|the sample saves]] fail, so [[old saves load]] is not true.",
    meaning: "[[Test the migration]] cannot pass, and the [[release plan]] is at risk.",
    action: "Tell me whether 1.3 is still supported.",
    artifacts: ["reports/saves.txt"],
    priority: "blocking",
  });
  await home.run(["note", "send", "quality", "Thanks for the saves!", "--as", "delivery"]);
}

export async function walk(home, you) {
  const { id: city } = await home.run(["cities", "current"]);
  await you.go({ city, view: "handoffs" });
  await you.scene("list", "Thanks for the saves!");
  await you.dialog("send", "Hand over a finding", "What you found");

  await send(home, "delivery", {
    to: "quality",
    topic: "Which saves are from 1.3?",
    found: "The files do not say which version wrote them.",
    meaning: "I cannot answer until you tell me.",
    action: "review dependency",
    priority: "blocking",
  });
  await you.go({ city, view: "handoffs", id: "h-2" });
  await you.scene("blocking", "Agents are waiting for each other");
  await you.dialog("note", "old saves load", "Handovers that link here");
  await you.press("Accept it");
  await you.fill("Your answer", "It is supported until May.");
  await you.scene("answer", "Quality will read your answer");
  await you.press("Accept it");
  await you.scene("answered", "Accepted by you");
}
