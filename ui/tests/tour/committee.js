// One committee through each of its phases, and a second that is left sitting.

const VIEWS = {
  delivery: {
    stance: "support",
    recommendation: "The migration is finished, and takes under a second a save.",
    onlyICanSee: ["Rollback was never run on a 1.x save."],
    evidence: ["api/migrate.rs:1"],
  },
  research: {
    stance: "conditional",
    recommendation: "Only if old saves keep opening.",
    onlyICanSee: ["Players were promised two years."],
    evidence: ["handbook/policy.md:3"],
  },
  quality: {
    stance: "oppose",
    recommendation: "Two of 40 sample saves fail to load.",
    onlyICanSee: ["Both were written by version 1.3."],
    evidence: ["reports/saves.txt:1"],
  },
};

const DECISION = {
  outcome: "Mend the 1.3 saves, then ship on Friday",
  rationale: "The promise stands, and the fix is small.",
  owner: "The owner",
  executor: "delivery",
  verifier: "quality",
  verificationQuestion: "Do all 40 saves load?",
  selectedEvidence: ["handbook/policy.md:3"],
  decisiveContributors: ["research", "quality"],
  reopenIf: ["Any save fails to load"],
  dissent: ["Quality would wait a week."],
};

export async function sitThrough(home, you, go) {
  await go("new-committee");
  await you.fill("The question to decide", "Ship the save format on Friday?");
  await you.fill("What a good result achieves", "No player loses a save");
  await you.fill("How you will know it is done", "All sample saves load");
  for (const name of ["Delivery", "Research", "Quality", "Decide and do it"]) await you.press(name);
  await you.scene("new-committee", "The question to decide");
  await you.press("Open the committee");
  await you.press("Take the chair");
  await you.see("Give the chair back");

  const [{ id: deliberationId }] = await home.call("committee.list");
  const chair = (verb, input) => home.call(`committee.${verb}`, { deliberationId, ...input });
  const as = (agent, verb, input, id = deliberationId) =>
    home.run(["committee", verb, id, "--as", agent], input);

  await as("research", "respond", VIEWS.research);
  await you.scene("committee-collecting", "1 of 3 sealed");
  for (const agent of ["delivery", "quality"]) await as(agent, "respond", VIEWS[agent]);
  await you.scene("committee-revealed", "Write the summary…");
  await chair("synthesize", {
    summary: "It turns on the saves of version 1.3.",
    agreements: ["The format itself is ready."],
    conflicts: ["Whether Friday leaves time for old saves."],
    unknowns: ["How many players are still on 1.3."],
  });
  const evidence = VIEWS.delivery.evidence;
  await as("delivery", "floor-request", { basis: "risk", reason: "I know the cause.", evidence });
  await you.reach("Let Delivery speak");
  await you.scene("committee-floor", "I know the cause.");
  await you.press("Let Delivery speak");
  await you.see("May speak");
  const claim = "Both failures share one missing field.";
  await as("delivery", "reply", { claim, evidence, consequence: "The fix takes a day." });
  for (const agent of ["research", "quality"]) await as(agent, "floor-pass", {});
  await you.press("Decide…");
  await you.scene("committee-deciding", "The decision, in one sentence");
  await chair("decide", DECISION);
  await you.see(DECISION.outcome);
  await you.reach("Carried out by");
  await you.scene("committee-executing", DECISION.outcome);

  const [{ id: taskId }] = await home.call("task.list");
  await home.run(["task", "submit", "--as", "delivery"], { taskId, summary: "Added the field." });
  await go("decisions");
  await you.press("Ship the save format");
  await you.scene("committee-verifying", "Added the field.");
  await you.reach("What was asked");
  await you.scene("committee-views", "Supports: 1");
  await you.reach("Carried out by");
  await as("quality", "verify", { result: "pass", checks: "Loaded all 40", evidence: "All load" });
  await you.reach("Close the committee…");
  await you.scene("committee-verified", "All load");
  await chair("close", { summary: "It shipped on Friday, and every save loads." });
  await you.see("It shipped on Friday");
  await you.reach("Open the record");
  await you.scene("committee-closed", "It shipped on Friday");
  await you.dialog("act", "Open the record", "No player loses a save");

  const second = await home.call("committee.open", {
    question: "Stop supporting version 1.3 in May?",
    desiredOutcome: "One format to look after",
    definitionOfDone: "Players are told",
    participants: ["research", "quality", "writer"],
  });
  await as("research", "respond", VIEWS.research, second.deliberationId);
  await go("decisions");
  await you.scene("decisions", "Stop supporting");
}
