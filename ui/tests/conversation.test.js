import { readFile } from "node:fs/promises";
import { expect } from "vitest";
import { eventually, field, follow, openWithChair, press, shows, test } from "./hall";

async function pick(page, name) {
  await page.getByRole("button", { name: "Conversations:" }).click();
  await page.getByRole("menuitem", { name }).click();
}

test("a reply streams in as harmless Markdown, and a draft is kept", async ({ home, page }) => {
  const { message, ask, log } = await openWithChair(home, page, [
    {
      steps: [
        { say: "The **first** half. " },
        { waitFor: home.shared("go-on") },
        { say: "Then <img src=x onerror=alert(1)> ![a chart](http://127.0.0.1/x.png) the end." },
      ],
    },
  ]);
  await ask("Tell me <i>all</i>");
  await shows(log, "Tell me <i>all</i>");
  await shows(log.locator("strong"), "first");
  await shows(page.getByRole("status"), "is thinking");

  await message.fill("Half a thought");
  await page.reload();
  await shows(log, "The first half.");
  await home.write("shared/go-on", "");
  await shows(log, "The first half. Then <img src=x onerror=alert(1)> a chart the end.");
  expect(await log.locator("img, i").count()).toBe(0);
  expect(await message.inputValue()).toBe("Half a thought");
});

test("a request is allowed in the Hall, and denied in Needs you", async ({ home, page }) => {
  const outcomes = { allowed: [{ say: "I ran them." }], denied: [{ say: "I left them." }] };
  const { ask, log } = await openWithChair(home, page, [
    { steps: [{ permission: "cargo test -p saves", ...outcomes }] },
  ]);
  await home.call("seat.set", { approvals: "ask" });
  await ask("Run the tests");
  await shows(page.getByRole("region", { name: "wants to" }), "cargo test -p saves");
  await press(page, "Allow");
  await shows(log, "I ran them.");

  await ask("Once more");
  await follow(page, "Needs you 1");
  await press(page, "Deny");
  await shows(page.getByRole("main"), "Nothing is waiting for you");
  await follow(page, "Hall");
  await shows(log, "I left them.");
});

test("Stop ends a turn, and the queued message has the next", async ({ home, page }) => {
  const { ask, log } = await openWithChair(home, page, [
    { when: ["Something quick"], steps: [{ say: "Done at once." }] },
    { steps: [{ say: "This may take a while." }, { hang: true }] },
  ]);
  await ask("Something slow");
  await shows(log, "This may take a while.");
  await ask("Something quick");
  await shows(page.getByRole("status"), "1 message queued");
  await page.getByRole("button", { name: "Stop" }).click();
  await shows(log, "Done at once.");
});

test("a failure says why, and Try again delivers the message again", async ({ home, page }) => {
  const note = home.shared("note.txt");
  const { ask, log } = await openWithChair(home, page, [
    { steps: [{ read: note }, { say: "Now I can." }] },
  ]);
  await ask("Read my note");
  await page.getByRole("link", { name: "Needs you 1" }).waitFor();
  await press(page, "New conversation");
  await shows(log, "Chair could not finish something else.");
  expect(await log.getByRole("alert").count()).toBe(0);

  await home.run(["core", "stop"]);
  await home.write("shared/note.txt", "Here.");
  await page.goto(await home.address());
  await pick(page, "Read my note");
  await press(log, "Try again");
  await shows(log, "Now I can.");
});

test("full_ each cause of a failure has its own sentence and button", async ({ home, page }) => {
  const { ask, log } = await openWithChair(home, page, [
    { when: ["Hello"], steps: [{ fail: "The model `old` does not exist" }] },
    { steps: [{ fail: "connect ECONNREFUSED" }] },
  ]);
  await ask("Rain");
  await shows(log, "could not reach its provider. It tries again at");
  await page.getByRole("button", { name: "Try now" }).waitFor();
  await page.getByRole("button", { name: "Stop" }).click();
  await shows(log, "Stopped.");

  await ask("Hello");
  await shows(log, "model is gone");
  await page.getByRole("link", { name: "Choose another model" }).click();
  await page.getByRole("dialog").waitFor();
});

test("what the chair asked an agent is on that agent's page", async ({ home, page }) => {
  const { ask, log } = await openWithChair(home, page, [
    { when: ["Two years"], steps: [{ say: "Research says so." }] },
    { steps: [{ call: "ask_agent", input: { agent: "research", text: "What did we promise?" } }] },
  ]);
  const runtime = await home.scripted("research", [{ steps: [{ say: "Two years." }] }]);
  await home.run(["agents", "add", "Research", "--runtime", runtime]);
  await ask("Find out");
  await shows(log, "Research says so.");
  await follow(page.getByRole("navigation"), "Research");
  await pick(page, "With the chair");
  await shows(log, "What did we promise?");
  await shows(log, "Two years.");
  expect(await field(page, "Message to Research").count()).toBe(0);
});

test("nothing in an agent's text runs, loads or leaves", async ({ home, page }) => {
  const away = "http://pictures.invalid";
  const say = [
    "<script>window.ran = true</script>",
    `<img src="${away}/a.png" onerror="window.ran = true"> <svg onload="window.ran = true">`,
    `<iframe src="${away}"></iframe> <link rel="stylesheet" href="${away}/a.css">`,
    `<meta http-equiv="refresh" content="0;url=${away}"> <button>attached/a.md</button>`,
    `![Remote](${away}/b.png) ![Local](/c.png) [Press me](javascript:window.ran=true)`,
    "The end.",
  ].join("\n\n");
  const { ask, log } = await openWithChair(home, page, [{ steps: [{ say }] }]);
  await shows(log, "Your city has a chair");
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  await ask(say);
  await shows(log.locator(".markdown"), "The end.");
  await log.locator("a", { hasText: "Press me" }).click();

  await shows(log.locator(".markdown"), "<script>window.ran = true</script>");
  expect(await log.locator("script, img, iframe, link, meta, [onload]").count()).toBe(0);
  expect(await log.locator('[href]:not([href^="http://"])').count()).toBe(0);
  expect(await page.evaluate(() => globalThis.ran)).toBeUndefined();
  expect(requests.filter((url) => !/^http:\/\/127[^/]+\/assets\//.test(url))).toEqual([]);
});

test("conversations are started, named, switched and erased", async ({ home, page }) => {
  const { ask, log, message } = await openWithChair(home, page, [{ steps: [{ say: "Noted." }] }]);
  const title = page.getByRole("button", { name: "Conversations:" });
  await ask("About the rent");
  await shows(log, "Noted.");
  await message.fill("Half a thought");
  await press(page, "New conversation");
  await shows(log, "Your city has a chair");
  await eventually(() => page.locator("textarea:focus").count()).toBe(1);
  await ask("About the roof");
  await shows(title, "About the roof");
  await pick(page, "Rename");
  await field(page, "Name").fill("Repairs <b>");
  await press(page, "Rename");
  await shows(title, "Repairs <b>");

  await pick(page, "About the rent");
  await page.reload();
  await shows(log, "About the rent");
  expect(await message.inputValue()).toBe("Half a thought");
  await pick(page, "Erase");
  await shows(page.getByRole("dialog"), "What is not erased");
  await press(page, "Erase for good");
  await shows(log, "About the roof");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("Half a");
  expect(await home.call("conversation.list", { agent: "seat" })).toHaveLength(1);
});

test("a conversation that is erased elsewhere leaves the screen", async ({ home, page }) => {
  const { ask, log } = await openWithChair(home, page, [{ steps: [{ say: "Noted." }] }]);
  await ask("A secret");
  await log.getByRole("button", { name: "Save for Word" }).waitFor();
  await home.run(["conversation", "erase", "chat:main", "--yes"]);
  await shows(log, "Your city has a chair");
  await ask("Begin again");
  await shows(log, "Noted.");
  expect(await log.innerText()).not.toContain("A secret");
});

test("files are chosen or dropped, queued, taken back, sent and cited", async ({ home, page }) => {
  const read = { call: "documents_read", input: { path: "attached/main/the lease.txt" } };
  const { ask, log, message } = await openWithChair(home, page, [
    { when: ["How much"], steps: [read, { say: "It is 900 (attached/main/the lease.txt:2)." }] },
    { steps: [{ say: "One moment." }, { waitFor: home.shared("go-on") }] },
  ]);
  await ask("Something slow");
  await shows(log, "One moment.");

  const buffer = Buffer.from(Array.from({ length: 1_500_000 }, (_, n) => n % 251));
  const choosing = page.waitForEvent("filechooser");
  await press(page, "Attach files");
  await (await choosing).setFiles({ name: "scan.bin", mimeType: "image/png", buffer });
  const dataTransfer = await page.evaluateHandle(() => {
    const files = new globalThis.DataTransfer();
    files.items.add(new File(["A lease\nRent is 900\n"], "the lease.txt"));
    files.items.add(new File([], "empty.txt"));
    files.items.add(new File([new Uint8Array(50 * 2 ** 20 + 1)], "film.mov"));
    return files;
  });
  await log.dispatchEvent("drop", { dataTransfer });
  await shows(page.getByRole("alert"), "film.mov is larger than 50 MB");
  await press(page, "Remove empty.txt");
  await shows(field(page, "Files to send"), "1.4 MB");
  await ask("How mush");
  await shows(log, "Queued");
  await press(log, "Take back");
  await eventually(() => message.inputValue()).toBe("How mush");
  await shows(field(page, "Files to send"), "the lease.txt");
  await message.fill("How much?");
  await press(page, "Send");
  await home.write("shared/go-on", "");

  await press(log, "the lease.txt, line 2");
  await shows(page.getByRole("dialog").locator("mark"), "Rent is 900");
  await shows(page.getByRole("dialog"), "Open in its own app");
  await press(page, "Close");
  await shows(field(log, "Attached files"), "scan.bin");
  expect(await log.innerText()).not.toContain("How mush");
  const reference = "attached/main/the lease.txt";
  const { file } = await home.call("documents.preview", { agent: "seat", reference });
  expect((await readFile(file.replace("the lease.txt", "scan.bin"))).equals(buffer)).toBe(true);
});

test("a city of one answers from a folder that is added in the Hall", async ({ home, page }) => {
  await home.write("papers/rent.md", "# Rent\nIt is due on Monday.\n");
  const { ask, log } = await openWithChair(home, page, [
    { steps: [{ say: "On Monday: `papers/rent.md:2`." }] },
  ]);
  await press(log, "Give it a folder");
  await field(page, "Path of a folder or file").fill(`${home.path}/papers`);
  await press(page, "Add this path");
  await shows(field(page.getByRole("dialog"), "Folders"), "papers");
  await press(page, "Close");
  await ask("When is it due?");
  await press(log, "rent.md, line 2");
  await shows(page.getByRole("dialog").locator("mark"), "It is due on Monday.");
});
