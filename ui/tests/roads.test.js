import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { eventually, field, follow, followMore, openWithChair, press, shows, test } from "./hall";
import { Relay } from "./relay";

test("two of the owner's cities are joined, and a letter is answered", async ({ home, page }) => {
  await home.run(["cities", "create", "Research"]);
  await home.run(["cities", "create", "Product"]);
  await home.run(["cities", "use", "product"]);
  await page.goto(await home.address());
  await followMore(page, "Roads");
  await press(page, "Add a road");
  await press(page, "Connect Research");

  await field(page, "Write to Research").fill("Is <b>it</b> safe?");
  await press(page, "Send the letter");
  const letters = field(page, "Letters");
  await shows(letters, "Delivered");
  const [{ id, text }] = await home.run(["bus", "inbox", "--city", "research"]);
  expect(text).toBe("Is <b>it</b> safe?");
  await home.run(["bus", "send", "product", "<i>Yes</i>", "--reply-to", id, "--city", "research"]);
  await shows(letters, "<i>Yes</i>");
  await shows(letters, "Answered");
  await shows(letters, "You, from Research");
  expect(await letters.getByRole("list").count()).toBe(1);

  await follow(page.getByRole("navigation"), "Hall");
  await page.getByRole("link", { name: "Road to Research" }).press("Enter");
  await press(page, "Disconnect");
  await press(page, "Disconnect the road");
  await shows(page.getByRole("main"), "Its letters are kept here");
  expect(await home.run(["road", "list", "research"])).toEqual([]);

  await home.run(["cities", "create", "Legal"]);
  await home.run(["road", "connect", "product", "legal"]);
  for (let sent = 0; sent < 5; sent++) {
    await home.run(["bus", "send", "legal", "word ".repeat(12_000), "--city", "product"]);
  }
  await page.reload();
  await shows(letters, "<i>Yes</i>");

  await followMore(page, "Roads");
  const list = field(page, "This city’s roads");
  await shows(letters, "word word");
  await shows(list, "Look for older roads");
  expect(await list.innerText()).not.toContain("Disconnected");
  await press(list, "Look for older roads");
  await follow(list, "Disconnected");
  await shows(letters, "<i>Yes</i>");
});

test("full_ a relay is joined, invitations are exchanged, and a letter waits for the owner", async ({
  home,
  page,
}) => {
  const relay = await Relay.start();
  onTestFinished(() => relay.stop());
  const { far } = relay;
  home.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${join(home.path, "no-bus")}`;
  await openWithChair(home, page, [{ steps: [{ say: "They want an answer by Friday." }] }]);
  await followMore(page, "Roads");
  await press(page, "Add a road");
  const dialog = page.getByRole("dialog");
  await field(page, "Your credential for the relay").fill(await relay.credential("me"));
  await press(page, "Join the relay");
  await shows(dialog.getByRole("alert"), "no keychain");
  await shows(dialog.getByRole("alert"), "keep the credential unencrypted");
  await press(page, "Keep it in a file instead");

  const message = await field(page, "The text of your invitation").innerText();
  await field(page, "Their invitation").fill(message.split(":").at(-1));
  await press(page, "Accept the invitation");
  await shows(dialog.getByRole("alert"), "Paste the whole message");
  const { address, safetyCode } = await far.call("road.connect", { other: message });
  const theirs = await home.write("theirs.json", (await far.call("road.invite")).file);
  await dialog.locator("[type=file]").setInputFiles(theirs);
  await shows(field(page, "The road"), "Last heard");
  expect(await field(page, "The road").textContent()).toContain(safetyCode);

  await far.call("letter.send", { to: address, text: "The proofs are ready." });
  await follow(page.getByRole("navigation"), "Needs you");
  await shows(page.getByRole("main"), "The proofs are ready.");
  await follow(page.getByRole("main"), "Open");
  await press(page, "Pass to the chair");
  await shows(field(page, "Letters"), "They want an answer by Friday.");
  await press(page, "Reply");
  await page.keyboard.type("Thank you.");
  await press(page, "Send the reply");
  await eventually(async () => (await far.run(["bus", "inbox"]))[0]?.text).toBe("Thank you.");

  await follow(page.getByRole("navigation"), "Settings");
  await shows(field(page, "Relay"), "Connected");
  await press(page, "Leave the relay…");
  await press(page, "Leave the relay");
  await shows(field(page, "Relay"), "You have joined none");
});
