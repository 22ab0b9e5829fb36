import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, vi } from "vitest";
import WebSocket from "ws";
import { Bus } from "../src/bus/bus";
import { eventually, test } from "./hall";

test("the window's bus outlives a killed core, and loses nothing", async ({ home }) => {
  vi.stubGlobal("WebSocket", WebSocket);
  await home.run(["cities", "create", "Product"]);
  const chair = await home.scripted("chair", [{ steps: [{ say: "Noted." }] }]);
  await home.run(["seat", "--runtime", chair]);

  // As the shell does: start a core if there is none, and give its endpoint.
  let door;
  let isOver = false;
  async function locate() {
    if (isOver) throw { code: "unauthenticated", message: "It is over.", hint: "" };
    await home.run(["status"]);
    door = JSON.parse(await readFile(join(home.path, ".agents-city/.runtime/core.json")));
    return door;
  }
  const bus = new Bus(locate, () => {});
  const heard = [];
  bus.watch({
    event: (_, { type }) => heard.push(type),
    reconnected: () => heard.push("reconnected"),
  });
  const finished = () => heard.filter((type) => type === "finished").length;

  await bus.call("ask", { text: "Before" });
  await eventually(finished).toBe(1);
  const killed = door;
  process.kill(killed.pid, "SIGKILL");
  await bus.call("ask", { text: "Meanwhile" });
  await eventually(finished).toBe(2);

  expect(door.token).not.toBe(killed.token);
  expect(heard.filter((type) => type === "reconnected")).toHaveLength(1);
  const { entries } = await bus.call("conversation.read", { agent: "seat" });
  const said = entries.filter(({ body }) => body.type !== "notice").map(({ body }) => body.text);
  expect(said).toEqual(["Before", "Noted.", "Meanwhile", "Noted."]);
  isOver = true;
});
