// From first launch, through every screen with nothing on it, to the first agent.

export async function prepare(home) {
  home.env.ANTHROPIC_API_KEY = "dummy-key";
  await home.install("claude");
  for (const name of ["lease", "supplier", "insurance"]) {
    await home.write(`Documents/Contracts/${name}.md`, "Two years.\n");
  }
  await home.write("Documents/Letters/notice.md", "A draft.\n");
  await home.write("code/website/.git/HEAD", "ref: refs/heads/main\n");
}

export async function walk(home, you) {
  await you.scene("first-run", "Create a city");
  await you.fill("City name", "Bakery");
  await you.fill("Line of work", "legal");
  await you.press("Next: the chair");
  await you.scene("first-run-chair", "Who chairs Bakery?");
  await you.dialog("runtimes", "Set up an AI app…", "Claude Code");
  await you.press("Create the city");
  await you.see("Who works in Bakery?");
  await home.paint("#2f6690");
  await you.scene("first-run-team", "Who works in Bakery?");
  await you.press("Go on with only the chair");
  await you.scene("first-run-ready", "Bakery is");
  await you.press("Go to the Hall");

  await you.scene("hall", "Your city has a chair");
  await you.press("Show as list");
  await you.scene("hall-list", "Show as map");
  await you.press("Show as map");
  await you.dialog("chair-folders", "Give it a folder");
  await you.dialog("palette", "Search");

  const { id: city } = await home.run(["cities", "current"]);
  for (const [view, words, id = ""] of [
    ["needs-you", "Nothing is waiting for you"],
    ["decisions", "Nothing has been decided"],
    ["new-committee", "needs members"],
    ["committee", "is not in the city", "delib_gone"],
    ["agent", "Talk to Chair", "seat"],
    ["tasks", "another checks it"],
    ["more", "Keeping track"],
    ["records", "Track records"],
    ["lessons", "Lessons"],
    ["reservations", "Reservations"],
    ["chronicle", "History"],
    ["motions", "Debates"],
    ["handoffs", "Handovers"],
    ["constitution", "City rules"],
    ["routines", "No routines yet"],
    ["registers", "No registers yet"],
    ["roads", "Roads"],
    ["knowledge", "Standing instructions"],
    ["memory", "Nothing is remembered yet"],
    ["city", "Archive this city"],
    ["cities", "Bakery"],
    ["files", "No folders yet"],
    ["changes", "Nothing has been changed"],
    ["usage", "Change the budget"],
    ["help", "Your first city", "getting-started"],
    ["new-city", "Another city"],
    ["settings", "Program and account"],
  ]) {
    await you.go({ city, view, id });
    await you.scene(view, words);
  }
  await you.press("Program and account");
  await you.dialog("api-key", "Give an API key…");
  await you.dialog("sign-in", "Sign in", "Open the sign-in page");
  await addAnAgent(you);

  await home.call("seat.set", { runtime: "external" });
  await you.press("Hall");
  await you.scene("hall-owner-chairs", "You chair this city");
  await you.dialog("chair-runtime", "Choose an AI app for the chair");
}

async function addAnAgent(you) {
  await you.press("Add an agent");
  await you.scene("wizard-name", "What is this agent called?");
  await you.fill("Agent name", "Contracts");
  await you.press("Next: what it does");
  await you.scene("wizard-kind", "mostly do?");
  await you.press("Next: role");
  await you.scene("wizard-role", "Which role");
  await you.press("Next: folders");
  await you.scene("wizard-no-folders", "work with?");
  const inWindow = await you.inWindow();
  if (!inWindow) await you.dialog("folder-browser", "Choose a folder…", "Documents");
  for (const [path, found] of [
    ["~/Documents/Contracts", "3 documents"],
    ["~/Documents/Letters", "1 document"],
    ["~/code/website", "a code project"],
  ]) {
    if (inWindow) await you.drop(path);
    else await you.fill("Path of a folder or file", path).then(() => you.press("Add this path"));
    await you.see(found);
  }
  await you.fill("Access to Letters", "write");
  await you.scene("wizard-folders", "review and undo");
  await you.press("Next: AI app");
  await you.scene("wizard-runtime", "Which AI app");
  await you.press("Next: skills");
  await you.scene("wizard-skills", "any skills?");
  await you.press("Add the agent");
  await you.scene("agent-new", "Talk to Contracts");
}
