// @vitest-environment node

import { once } from "node:events";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { coalesce } from "../live/coalesce";
import { Bus } from "./bus";
import { MAX_FRAME_BYTES } from "./protocol.generated";
import { Refusal } from "./refusal";

const DEAD_END = new Refusal({ code: "unauthenticated", message: "No.", hint: "Stop." });

let server, door, visits, links, round;

beforeEach(async () => {
  vi.stubGlobal("WebSocket", WebSocket);
  [visits, links, round] = [[], [], { over: false }];
  server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  door = { url: `ws://127.0.0.1:${server.address().port}/bus`, token: "good" };
  server.on("connection", (socket) => {
    const visit = { socket, frames: [], send: (frame) => socket.send(JSON.stringify(frame)) };
    visits.push(visit);
    socket.on("message", (data) => {
      const frame = JSON.parse(data);
      visit.frames.push(frame);
      if (frame.token === "good") visit.send({ type: "welcome" });
      if (frame.token === "dead") {
        visit.send({ type: "failure", id: null, error: { code: "unauthenticated" } });
        socket.close();
      }
    });
  });
});

afterEach(() => {
  round.over = true;
  visits.forEach(({ socket }) => socket.terminate());
  server.close();
});

function connect(locate = () => door) {
  const [seen, own] = [links, round];
  return new Bus(
    async (refused) => (own.over ? Promise.reject(DEAD_END) : locate(refused)),
    (link) => seen.push(link),
  );
}

const until = (check) => vi.waitUntil(check, { timeout: 4000 });

test("an unanswered request is sent again with its id, and an answered one is not", async () => {
  const bus = connect();
  const watcher = { event: vi.fn(), reconnected: vi.fn() };
  bus.watch(watcher);
  const answered = bus.call("catalogue", {});
  const unanswered = bus.call("ask", { text: "Ship it?" }, "city_1");
  await until(() => visits[0]?.frames.length === 3);
  const [hello, first, second] = visits[0].frames;
  expect(hello).toEqual({ type: "hello", token: "good", watch: true });
  visits[0].send({ type: "reply", id: first.id, result: "one" });
  expect(await answered).toBe("one");
  expect(watcher.reconnected).not.toHaveBeenCalled();

  visits[0].socket.terminate();
  await until(() => visits[1]?.frames.length === 2);
  expect(visits[1].frames).toEqual([hello, second]);
  visits[1].send({ type: "event", city: "city_1", event: { type: "cityChanged" } });
  visits[1].send({ type: "reply", id: second.id, result: "two" });
  expect(await unanswered).toBe("two");
  expect(watcher.reconnected).toHaveBeenCalledOnce();
  expect(watcher.event).toHaveBeenCalledExactlyOnceWith("city_1", { type: "cityChanged" });
  expect(links.map(({ state }) => state)).toEqual(["open", "lost", "open"]);
});

test("a refusal keeps its code and hint", async () => {
  const asked = connect().call("committee.list", {});
  const { id } = await until(() => visits[0]?.frames[1]);
  const error = { code: "sealed", message: "It is sealed.", hint: "Wait." };
  visits[0].send({ type: "failure", id, error });
  await expect(asked).rejects.toMatchObject(error);
});

test("a core that did not start is tried again, and the owner is told why", async () => {
  const error = { code: "unavailable", message: "It stopped.", hint: "See the log." };
  connect(vi.fn().mockRejectedValueOnce(error).mockResolvedValue(door));
  await until(() => links.length === 2);
  expect(links).toEqual([{ state: "lost", error }, { state: "open" }]);
});

test("the host decides what follows a refused token", async () => {
  const dead = { ...door, token: "dead" };
  connect((refused) => (refused === dead ? Promise.reject(DEAD_END) : dead));
  await until(() => links.at(-1)?.state === "shut");
  expect(visits).toHaveLength(1);
});

test("a frame is measured in bytes, and one that is too large is never sent", async () => {
  const bus = connect();
  const text = "語".repeat(MAX_FRAME_BYTES / 2);
  await expect(bus.call("ask", { text })).rejects.toMatchObject({ code: "too_large" });
  void bus.call("catalogue", {});
  expect((await until(() => visits[0]?.frames[1])).command).toBe("catalogue");
});

test("a burst of calls during a run causes one more run", async () => {
  const work = vi.fn();
  const refresh = coalesce(work);
  await Promise.all(Array.from({ length: 50 }, refresh));
  expect(work).toHaveBeenCalledTimes(2);
});
