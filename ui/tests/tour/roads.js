// A city with a road to another of the owner's, and one to another owner.

import { symlink } from "node:fs/promises";
import { join } from "node:path";
import { NATS, Relay } from "../relay.js";
import { until } from "./visitor.js";

let relay;

export async function prepare(home) {
  await symlink(join(NATS, "nats-server"), join(home.path, "runtimes/nats-server"));
  await home.run(["cities", "create", "Bakery"]);
  await home.paint("#b8622c");
  const said = "They can print **500 menus** by Friday, if you approve the proofs today.";
  await home.run(["seat", "--runtime", await home.scripted("chair", [{ steps: [{ say: said }] }])]);
  for (const name of ["Catering", "Accounts"]) await home.run(["cities", "create", name]);
  await home.run(["cities", "use", "bakery"]);
  await home.run(["road", "connect", "bakery", "catering"]);
  relay = await Relay.start();
}

export async function walk(home, you) {
  const { far } = relay;
  try {
    await you.go({ city: (await home.call("cities.current")).id, view: "roads" });
    await you.scene("local", "No letters yet");
    await you.press("Add a road");
    await you.scene("add-mine", "Accounts");
    await you.press("Someone else’s city");
    await you.scene("add-join", "How will you get a relay?");
    await you.close();

    await relay.admit(home, "bakery");
    const other = (await home.call("road.invite")).line;
    const { address } = await far.call("road.connect", { other });
    await you.press("Add a road");
    await you.press("Someone else’s city");
    await you.fill("Their invitation", (await far.call("road.invite")).line);
    await you.scene("add-theirs", "city-invitation");
    await you.press("Accept the invitation");
    await you.scene("remote", "Last heard");

    await you.fill("Write to Print Shop", "How soon could you print 500 menus?");
    await you.press("Send the letter");
    const { id } = await until("receive it", async () => (await far.call("letter.list"))[0]);
    const text = "By Friday, if you approve the proofs today.";
    await far.call("letter.send", { to: address, text, replyTo: id });
    await you.press("Pass to the chair");
    await you.see("Your chair, to you");
    await far.call("letter.send", { to: address, text: "Would you like them on recycled paper?" });
    await you.see("recycled paper");
    await you.reach("Letters");
    await you.scene("letters", "Needs you");
    await you.dialog("evidence", "Use as evidence", "Press Copy");
    await you.dialog("disconnect", "Disconnect", "No more letters");

    await you.press("Settings");
    await you.press("Relay");
    await you.scene("settings", "Connected");
    await you.dialog("leave", "Leave the relay…", "Delete my private keys");
  } finally {
    await relay.stop();
  }
  await you.press("More");
  await you.press("Roads");
  await you.press("Print Shop");
  await you.scene("relay-away", "Letters wait on this computer");

  await you.press("Settings");
  await you.press("Start the relay");
  await you.reach("Your own relay");
  await you.scene("own-relay", "Only this computer can reach it");
  await you.press("Let other computers");
  await you.fill("Let someone in", "Print Shop");
  await you.press("Let them in");
  await you.scene("own-relay-people", "shown only now");
  await you.dialog("own-relay-take-out", "Take out Print Shop", "stops working at once");
  await you.press("Stop the relay");
  await you.scene("own-relay-stop", "until you start it again");
  await you.press("Stop it");
  await you.see("Start the relay");
}
