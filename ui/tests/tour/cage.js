// A computer with no cage: the question, the agreement, and what is shown after it.

export async function prepare(home) {
  await home.breakCage();
  await home.run(["cities", "create", "Product"]);
  const runtime = await home.scripted("chair", [{ steps: [{ say: "The rent is 950." }] }]);
  await home.run(["seat", "--runtime", runtime]);
  await home.run(["agents", "add", "Accounts", "--runtime", runtime]);
  await home.run(["ask", "What is the rent?"]);
}

export async function walk(home, you) {
  await you.scene("no-cage-hall", "waiting for a cage");
  await you.press("Needs you");
  await you.scene("no-cage-needs-you", "To mend it");
  await you.press("Work without a cage…");
  await you.scene("no-cage-agreement", "all your power");
  await you.press("I agree");
  await you.see("Nothing is waiting for you");
  await you.press("Settings");
  await you.scene("no-cage-settings", "Take back my agreement");
}
