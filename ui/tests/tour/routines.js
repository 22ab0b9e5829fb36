// Routines: none, the form, and two that are set.

export async function prepare(home) {
  await home.run(["cities", "create", "Product"]);
  await home.run(["agents", "add", "Research", "--runtime", "external"]);
}

export async function walk(home, you) {
  await you.press("Routines");
  await you.scene("routines-empty", "No routines yet");
  await you.press("New routine");
  await you.fill("The question", "What did players ask for last week?");
  await you.scene("routines-new", "Whom to ask");
  await you.press("Add the routine");
  await you.press("Run now");
  const plan = { every: "31", at: "17:00", kind: "task", text: "Write the month's report" };
  await home.call("routine.set", { plan });
  await you.see("See the answer");
  await you.scene("routines", "The last day of each month");
}
