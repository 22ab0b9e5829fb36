import { expect, test, vi } from "vitest";
import { Ahead } from "./ahead";

/** Its core answers each request with that request's number. */
function counting() {
  let calls = 0;
  let watcher;
  const ahead = new Ahead({ call: async () => ++calls, watch: (it) => (watcher = it) });
  return { ahead, watcher };
}

test("a reply that was asked for ahead serves the same reading, once", async () => {
  const { ahead } = counting();
  ahead.ask("map.get", {}, "city_1");
  expect(await ahead.call("map.get", {}, "city_2")).toBe(2);
  expect(await ahead.call("map.get", { other: true }, "city_1")).toBe(3);
  expect(await ahead.call("map.get", {}, "city_1")).toBe(1);
  expect(await ahead.call("map.get", {}, "city_1")).toBe(4);
});

test.each(["event", "reconnected"])("it is stale after “%s”", async (news) => {
  const { ahead, watcher } = counting();
  ahead.ask("map.get", {}, "city_1");
  watcher[news]();
  expect(await ahead.call("map.get", {}, "city_1")).toBe(2);
});

test("a refusal is not kept", async () => {
  const call = vi.fn().mockRejectedValueOnce("refused").mockResolvedValue("map");
  const ahead = new Ahead({ call, watch() {} });
  ahead.ask("map.get", {}, "city_1");
  await new Promise((then) => setTimeout(then));
  expect(await ahead.call("map.get", {}, "city_1")).toBe("map");
});
