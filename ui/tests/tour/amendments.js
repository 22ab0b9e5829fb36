// The constitution: as founded, under a vote, amended, and being edited.

export async function prepare(home) {
  await home.run(["cities", "create", "Product"]);
  for (const name of ["Delivery", "Research", "Quality"]) {
    await home.run(["agents", "add", name, "--runtime", "external"]);
  }
}

export async function walk(home, you) {
  const as = (agent, ...words) => home.run(["amendment", ...words, "--as", agent]);
  const propose = (title, reason, diff) =>
    as("quality", "propose", title, "--reason", reason, "--diff", diff);
  await you.press("More");
  await you.press("City rules");
  await you.scene("constitution-founded", "None yet.");

  const rule = "+- Try every change on an old save before it is submitted.";
  const { id } = await propose("Test old saves", "Two releases broke them.", rule);
  await as("quality", "respond", id, "agree");
  await as("research", "respond", id, "agree", "--reason", "Players were promised two years.");
  const next = await propose("Rename a section", "It is clearer.", "-## Work\n+## Tasks");
  await as("delivery", "respond", next.id, "request_changes", "--reason", "Work is wider.");
  await you.scene("constitution-amended", "Work is wider.");
  await you.dialog("constitution-edit", "Edit", "Discard changes");
}
