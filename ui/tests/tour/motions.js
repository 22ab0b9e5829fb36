// A motion from its raising to its task. The owner voices one of its roles.

const SAYS = {
  Baker: ["propose", "The ovens are warm on Sundays anyway, for **Monday’s** orders.", "for"],
  Bookkeeper: ["oppose", "Sunday pay is half as much again, so we need 90 customers.", "against"],
};

export async function prepare(home) {
  await home.run(["cities", "create", "Bakery"]);
  await home.paint("#1f7a6d");
  for (const [name, [stance, text, vote]] of Object.entries(SAYS)) {
    const motionId = "m-1";
    const reason = vote === "for" ? "It costs little to try." : "The figures are too thin.";
    const runtime = await home.scripted(name, [
      { when: ["to speak."], steps: [{ call: "motion_speak", input: { motionId, stance, text } }] },
      { when: ["Vote now."], steps: [{ call: "motion_vote", input: { motionId, vote, reason } }] },
    ]);
    await home.run(["agents", "add", name, "--runtime", runtime]);
  }
}

export async function walk(home, you) {
  const { id: city } = await home.run(["cities", "current"]);
  await you.go({ city, view: "motions" });
  await you.press("Start a debate");
  await you.fill("The proposal", "Open on Sundays from May");
  for (const name of Object.keys(SAYS)) await you.press(name);
  await you.fill("Other voices", "A customer");
  await you.fill("How often each speaks", "1");
  await you.scene("raise", "Which agents argue it?");
  await you.press("Start the debate");

  await you.scene("your-turn", "Waiting for you to speak as A customer");
  await you.press("Speak as A customer");
  await you.press("Support");
  await you.fill("The speech", "Sunday is the only morning that I have time.");
  await you.scene("speak", "What does it do?");
  await you.press("Speak as A customer");
  await you.press("Vote as A customer");
  await you.press("For");
  await you.fill("Why", "I would come.");
  await you.press("Vote as A customer");
  await you.scene("votes", "The votes are in");
  await you.press("Close the debate");
  await you.fill("Why it ends this way", "We try it for a month, and count the customers.");
  await you.press("Close the debate");
  await you.scene("adopted", "You closed it");
  await you.dialog("task", "Make it a task", "How you will know it is done");

  await home.call("motion.raise", { question: "Stop selling rye", roles: ["A customer"] });
  await you.press("All debates");
  await you.scene("list", "Stop selling rye");
  await you.dialog("defaults", "Change the defaults", "The most speeches");
}
