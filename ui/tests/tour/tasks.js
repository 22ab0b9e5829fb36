// A board with a task in each column, and one task through review, a failed check and a second try.

const TEAM = { Writer: "anthropic", Analyst: "openai", Editor: "anthropic" };

export async function prepare(home) {
  await home.run(["cities", "create", "Bakery"]);
  await home.paint("#1f7a6d");
  for (const [name, vendor] of Object.entries(TEAM)) {
    await home.run(["agents", "add", name, "--runtime", "external"]);
    await home.call("card.set", {
      agent: name,
      vendor,
      tags:
        name === "Analyst" ? { figures: 5, writing: 2 } : { writing: name === "Writer" ? 5 : 3 },
      evidence: {},
    });
  }
  await home.write("shop/notice.md", "A loaf costs 3 euros from Monday.\n");
  await home.call("agents.mount", { agent: "writer", src: `${home.path}/shop` });
}

export async function walk(home, you) {
  const { id: city } = await home.run(["cities", "current"]);
  const as = (agent, ...words) => home.run(["task", ...words, "--as", agent]);
  const open = async (task) => (await home.call("task.open", task)).id;
  await you.go({ city, view: "tasks" });
  await you.scene("no-tasks", "No tasks yet");

  await you.press("Give a task");
  await you.fill("What should be done?", "Announce the new prices");
  await you.fill(
    "What the agent needs to know",
    "Flour costs more. Regulars should hear it first.",
  );
  await you.fill(
    "How you will know it is done",
    "It fits on a card\nIt agrees with the price list",
  );
  await you.press("+ writing");
  await you.press("High");
  await you.scene("new-task", "How much is at stake?");
  await you.press("Agent, deadline and more");
  await you.reach("Give the task");
  await you.scene("new-task-more", "Who checks it");
  await you.press("Give the task");
  await you.press("Let the city choose");
  await you.see("Why this agent?");

  const id = "announce-the-new-prices";
  const handIn = (summary) =>
    as("writer", "submit", id, "--summary", summary, "--evidence", "shop/notice.md:1");
  await as("writer", "claim", id, "--plan", "Draft two lines, then read them against the list.");
  await you.scene("in-review", "to review the plan");
  await as("analyst", "review", id, "--decision", "signed_off", "--gaps", "Name the first day.");
  await handIn("The notice is written, with the day on which prices change.");
  await as(
    ...["analyst", "check", id, "--met", "1", "--unmet", "2", "--quality", "2"],
    ...["--evidence", "The list says 4 euros.", "--lesson", "Take prices from the list."],
  );
  await handIn("The price now comes from the list.");

  await open({ title: "Print the cards", dependsOn: [id], tags: ["writing"] });
  await open({ title: "File the quarter’s VAT return", deadline: "2020-01-31", agent: "analyst" });
  const done = await open({ title: "Compare three flour suppliers", agent: "analyst" });
  await home.call("task.settle", { taskId: done, quality: 5 });
  await you.go({ city, view: "tasks" });
  await you.scene("board", "Compare three flour suppliers");

  await you.go({ city, view: "tasks", id });
  await you.press("More options");
  await you.scene("second-try", "Take prices from the list.");
  await you.press("Check the work");
  await you.scene("checking", "How good is the work?");
  await home.call("task.check", { taskId: id, met: [1, 2], evidence: "I read it.", quality: 4 });
  await you.press("Not now");
  await you.reach("You checked it");
  await you.scene("accepted", "This task is finished.");
}
