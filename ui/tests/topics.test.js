import { writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { expect } from "vitest";
import { concerns, INTERESTS, interestsOf } from "../src/live/topics";
import { eventually, follow, openWithChair, press, shows, test } from "./hall";
import { watch } from "./socket";

const FINDING = { found: "It", meaning: "This", action: "That" };

test("whenever a screen's reply changes, one of its topics is named", async ({ home }) => {
  for (const name of ["Product", "Neighbour"]) await home.run(["cities", "create", name]);
  const notes = await home.write("docs/notes.txt", "Old.");
  const steps = [
    { call: "documents_read", input: { path: "docs/notes.txt" } },
    { write: notes, text: "New." },
    { say: "Done." },
  ];
  await home.run(["agents", "add", "Ana", "--runtime", await home.scripted("ana", [{ steps }])]);
  const { send, call, events } = await watch(home);
  for (const name of ["Ben", "Cy"]) await call("agents.add", { name, runtime: "external" });
  const skill = await home.write(
    "tidy/SKILL.md",
    "---\nname: tidy\ndescription: Tidies.\n---\nGo.",
  );

  const [agent, taskId, motionId, handoffId] = ["ana", "second", "m-1", "h-1"];
  const inputs = {
    "agents.receipts": { agent },
    "changes.show": { changeId: "none" },
    "citations.list": { about: `motion:${motionId}` },
    "committee.act": { deliberationId: "delib_none" },
    "committee.get": { deliberationId: "delib_none" },
    "conversation.list": { agent },
    "handoff.get": { handoffId },
    "icon.get": { size: 16 },
    "knowledge.get": { topic: "instructions" },
    "motion.get": { motionId },
    "register.show": { routineId: "r-2" },
    "skills.list": {},
    "task.show": { taskId },
    "worktree.get": { taskId },
  };
  const commands = Object.keys(INTERESTS);
  const readAll = async () => {
    const frames = await Promise.all(commands.map((it) => send(it, inputs[it])));
    expect(frames.filter(({ error }) => error?.code === "invalid_input")).toEqual([]);
    return frames.map(({ result, error }) => JSON.stringify(result ?? error));
  };

  const everChanged = new Set();
  let [since, before] = [events.length, await readAll()];
  async function step(what, act, ...rest) {
    const reply = await (typeof act === "function" ? act() : call(what, act, ...rest));
    await call("ledger.sync");
    const [next, after] = [events.length, await readAll()];
    const changed = commands.filter((_, at) => before[at] !== after[at]);
    const isNamed = (command) =>
      interestsOf(command, inputs[command] ?? {}).some((interest) =>
        events.slice(since).some((event) => concerns(event, interest)),
      );
    await eventually(() => ({ what, stale: changed.filter((it) => !isNamed(it)) })).toEqual({
      what,
      stale: [],
    });
    changed.forEach((command) => everChanged.add(command));
    [since, before] = [next, after];
    return reply;
  }
  /** Turns the panels to a record that has just been made. */
  async function lookAt(input, ...panels) {
    panels.forEach((command) => (inputs[command] = input));
    before = await readAll();
  }

  await step("agents.mount", { agent, src: dirname(notes), access: "write" });
  await step("agents.add", { name: "Di", runtime: "claude" });
  await step("skills.add", { agent: "di", src: dirname(skill) });
  await step("agents.remove", { agent: "di" });
  await step("a turn", () => home.run(["ask", "--wait", "--agent", agent, "Change the notes"]));
  const [{ id: changeId }] = await call("changes.list");
  await lookAt({ changeId }, "changes.show");
  await step("changes.undo", { changeId });
  await step("conversation.rename", { agent, conversation: "chat:main", name: "Notes" });
  await step("conversation.erase", { agent, conversation: "chat:main" });
  await step("budget.set", { turns: 77 });
  await step("instructions, by hand", async () => {
    await writeFile((await call("knowledge.get", { topic: "instructions" })).path, "Be brief.\n");
  });
  const { version } = await call("knowledge.get", { topic: "goal" });
  await step("knowledge.set", { topic: "goal", text: "Ship it", version });
  await step("knowledge.add", { topic: "role", name: "Baker" });

  await step("task.open", { title: "First", agent: "cy" });
  await step("task.open", { title: "Second", agent: "ben", dependsOn: ["first"] });
  await step("task.settle", { taskId: "first", quality: 4, lesson: "Look twice." });
  await step("reservation.add", { paths: [notes] });
  await step("handoff.send", { to: "cy", priority: "blocking", ...FINDING }, "ben");
  await step("handoff.send", { to: "ben", ...FINDING, found: "See [[h-1]]" }, "cy");
  await step("handoff.answer", { handoffId, answer: "accept" }, "cy");
  await step("note.send", { to: "ben", text: "Thanks" });
  await step("guardrail.add", { text: "Be brief" });
  await step("lesson.edit", { lessonId: (await call("lesson.list"))[0].id, title: "Twice" });
  await step("card.set", { agent: "ben", tags: { rust: 4 } });
  await step("routing.set", { policy: "ucb" });

  await step("motion.defaults.set", { roles: ["ben"] });
  await step("motion.raise", { question: "Open on Sundays?" });
  await step("motion.speak", { motionId, stance: "support", text: "See a/b.md:1" }, "ben");
  await step("memory.keep", { text: "We close on Mondays." });
  await step("constitution.set", { text: "Be kind." });
  await step("amendment.propose", { title: "Care", reason: "Why not", diff: "+Take care." }, "ben");
  const plan = { every: "31", at: "03:00", kind: "task", text: "Report" };
  const { id: routineId } = await step("routine.set", { plan });
  await step("routine.start", { routineId });
  const columns = [{ name: "Note", holds: "words" }];
  const register = { every: "file", kind: "register", text: "Notes", folder: "docs", columns };
  await step("routine.propose", register);

  const brief = { question: "Ship?", desiredOutcome: "An answer", definitionOfDone: "Answered" };
  const opened = await step("committee.open", { ...brief, participants: ["ben", "cy"] });
  const committee = { deliberationId: opened.deliberationId };
  await lookAt(committee, "committee.get", "committee.act");
  await step("committee.cancel", { ...committee, reason: "No need" });

  await step("a road, from its far end", () =>
    home.run(["road", "connect", "neighbour", "product"]),
  );
  await step("letter.send", { to: "neighbour", text: "Hello" });
  await step("agents.update", { agent: "cy", name: "Cyrus" });
  await step("agents.remove", { agent: "ben" });
  await step("cities.rename", { name: "Bakery" });

  // These change only with an import, a backup, a picture, a relay or a repository.
  const elsewhere = [
    "adoption.get",
    "backups.list",
    "icon.get",
    "relay.get",
    "relay.hosted",
    "repository.list",
  ];
  const unmoved = commands.filter((it) => !everChanged.has(it) && !elsewhere.includes(it));
  expect(unmoved).toEqual([]);
});

test("a panel is read again for its own changes, and for no others", async ({ home, page }) => {
  const sent = [];
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => sent.push(JSON.parse(payload).command)),
  );
  const [first, second] = [home.shared("first"), home.shared("second")];
  const tool = { tool: "Count the loaves", during: [{ waitFor: second }] };
  const steps = [{ waitFor: first }, tool, { say: "Forty." }];
  await openWithChair(home, page, [{ steps }]);
  await home.call("task.open", { title: "Bake", hold: true });
  const main = page.getByRole("main");
  await follow(page, "Tasks");
  await shows(main, "Bake");

  /** What the page asks for from now until it shows a renamed city, which it hears of last. */
  async function askedDuring(name, act) {
    const from = sent.length;
    await act();
    await home.call("cities.rename", { name });
    await shows(page.getByRole("navigation", { name: "City" }), name);
    return sent.slice(from);
  }
  const turn = async () => (await home.call("city.status")).seat.turn;

  const elsewhere = await askedDuring("Bakery", async () => {
    await home.call("ask", { text: "How many?" });
    await home.call("lesson.file", { text: "Knead for longer." });
    await home.call("motion.raise", { question: "Rye?", roles: ["A customer"] });
    await eventually(turn).not.toBeNull();
  });
  expect(elsewhere).not.toContain("task.list");

  const { events } = await watch(home);
  await writeFile(first, "");
  await eventually(async () => (await turn()).doing).not.toBeNull();
  await eventually(() => events.map(({ type }) => type).slice(-2)).toEqual([
    "entry",
    "cityChanged",
  ]);
  await writeFile(second, "");
  await eventually(turn).toBeNull();
  expect(await askedDuring("Mill", () => undefined)).not.toContain("task.list");

  await home.call("task.open", { title: "Slice", hold: true });
  await shows(main, "Slice");

  await follow(main, "Slice");
  await shows(main.getByRole("heading", { level: 1 }), "Slice");
  await home.call("task.edit", { taskId: "slice", dependsOn: ["bake"] });
  await main.getByRole("link", { name: "Bake", exact: true }).waitFor();
});

test("a long list comes a page at a time, and a link finds what is further on", async ({
  home,
  page,
}) => {
  await openWithChair(home, page, []);
  const { call } = await watch(home);
  await call("agents.add", { name: "Ben", runtime: "external" });
  const ids = { lessons: [], chats: [] };
  for (let number = 1; number <= 35; number++) {
    const text = `Number ${number}.`;
    ids.lessons.push((await call("lesson.file", { text })).id);
    ids.chats.push((await call("conversation.start", { agent: "seat", name: text })).id);
    await call("note.send", { to: number % 2 ? "seat" : "ben", text });
  }
  expect(await call("note.list", { skip: 33, limit: 5 })).toMatchObject([
    { text: "Number 2." },
    { text: "Number 1." },
  ]);
  const { id: city } = await call("cities.current");
  const go = (place) =>
    page.evaluate((hash) => (location.hash = hash), `${new URLSearchParams({ city, ...place })}`);
  const main = page.getByRole("main");

  await go({ view: "handoffs" });
  await shows(main, "Number 6.");
  expect(await main.innerText()).not.toContain("Number 5.");
  await press(main, "Show earlier");
  await shows(main, "Number 1.");
  expect(await main.getByRole("button", { name: "Show earlier" }).count()).toBe(0);

  await go({ view: "lessons", id: ids.lessons[0] });
  await eventually(() => main.getByRole("article").count()).toBe(31);
  await shows(main.getByRole("article").last(), "Number 1.");
  await main.getByRole("searchbox").fill("2. number");
  await eventually(() => main.getByRole("article").count()).toBe(4);

  await go({ view: "hall", conversation: ids.chats[0] });
  const switcher = main.getByRole("button", { name: "Conversations:" });
  await shows(switcher, "Number 1.");
  await switcher.click();
  expect(await page.getByRole("menu").innerText()).not.toContain("Number 2.");
  await page.getByRole("menuitem", { name: "Show earlier" }).click();
  await page.getByRole("menuitem", { name: "Number 2." }).click();
  await shows(switcher, "Number 2.");
});
