// trace.mjs FOLDER: does everyday work with the programs in FOLDER/bin, under Callgrind, and lists
// the functions that each one ran in FOLDER/NAME.order, those of the commonest work first.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { on, once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";

const [CLIENT, CORE] = ["agents-city", "agents-city-core"];
const PATIENCE_MS = 300_000;
const folder = process.argv[2];
const [home, work] = [join(folder, "home"), join(folder, "work")];
const listing = join(home, ".agents-city/.runtime/core.json");
const options = {
  cwd: home,
  env: { HOME: home, PATH: "/usr/bin:/bin", AGENTS_CITY_RUNTIME_PATH: work },
  stdio: ["pipe", "pipe", "inherit"],
};
const ran = { [CLIENT]: [], [CORE]: [] };

/** What the window asks before anything is clicked. */
const FIRST_SCREEN = [
  ["cities.list"],
  ["city.status"],
  ["inbox.get"],
  ["map.get"],
  ["catalogue"],
  ["away.get"],
  ["away.seen"],
  ["adoption.get"],
  ["settings.get"],
  ["runtimes.list"],
  ["routine.list"],
  ["conversation.list", { agent: "seat" }],
  ["conversation.read", { agent: "seat" }],
];

/** Runs a program for as long as `use` takes. A lower `rank` puts its functions earlier. */
async function traced(name, rank, line, use = (child) => child.stdout.resume(), more = {}) {
  const trace = join(folder, "trace-" + name);
  const files = [`--callgrind-out-file=${trace}`, `--log-file=${trace}.log`];
  const callgrind = ["--tool=callgrind", "--demangle=no", ...files];
  const child = spawn("valgrind", [...callgrind, program(name), ...line.split(" ")], {
    ...options,
    env: { ...options.env, ...more },
  });
  const ended = once(child, "exit");
  try {
    await use(child);
  } catch (error) {
    child.kill();
    throw error;
  }
  child.stdin.end();
  assert.equal((await ended)[0], 0, `\`${name} ${line}\` failed`);
  const names = readFileSync(trace, "utf8").matchAll(/^c?fn=\(\d+\) ([^'\n]+)/gm);
  (ran[name][rank] ??= []).push(...[...names].map((it) => it[1]));
}

const program = (name) => join(folder, "bin", name);
const run = (line) => execFileSync(program(CLIENT), line.split(" "), options);

function withCore(rank, use) {
  return traced(CORE, rank, "serve", async (core) => {
    while (!existsSync(listing)) {
      assert.equal(core.exitCode ?? core.signalCode, null, "the core did not start");
      await pause(50);
    }
    await use();
    run("core stop");
  });
}

async function openWindow() {
  const { url, token } = JSON.parse(readFileSync(listing, "utf8"));
  const bus = new WebSocket(url);
  await once(bus, "open");
  const messages = on(bus, "message", { signal: AbortSignal.timeout(PATIENCE_MS) });
  const ask = async (frame) => {
    bus.send(JSON.stringify(frame));
    for (;;) {
      const answer = JSON.parse((await messages.next()).value[0].data);
      assert.ifError(answer.error);
      if (answer.type !== "event") return;
    }
  };
  await ask({ type: "hello", token, watch: true });
  for (const [command, input = {}] of FIRST_SCREEN) {
    await ask({ type: "request", id: command, command, input });
  }
  bus.close();
}

async function useTools(server) {
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const send = (it) => server.stdin.write(JSON.stringify({ jsonrpc: "2.0", ...it }) + "\n");
  const ask = async (method, params) => {
    send({ id: method, method, params });
    assert.ok(JSON.parse((await lines.next()).value).result, `${method} failed`);
  };
  const clientInfo = { name: "trace", version: "1" };
  await ask("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  send({ method: "notifications/initialized" });
  await ask("tools/list");
  await ask("tools/call", { name: "task_list" });
}

[home, work].forEach((it) => mkdirSync(it));
await traced(CLIENT, 0, "--version");
await withCore(1, async () => {
  run("cities create Everyday --runtime claude");
  run("agents add writer --runtime claude");
  run(`agents mount --agent writer --src ${work}`);
  run("agents add editor --runtime external");
  run("task open --title Next --tags prose --hold");
  for (const line of [
    "task open --title First --tags prose --hold",
    "task claim first --as editor",
    "task settle first --quality 4",
    "task show first",
    "task list",
    "inbox",
  ]) {
    await traced(CLIENT, 3, line);
  }
  await traced(CLIENT, 1, "route next");
  await traced(CLIENT, 1, "status");
  const { token } = JSON.parse(run("agents token --agent editor --json"));
  await traced(CLIENT, 2, "mcp", useTools, { AGENTS_CITY_TOKEN: token });
});
await withCore(0, openWindow);

for (const [name, ranks] of Object.entries(ran)) {
  const functions = [...new Set(ranks.flat())].join("\n");
  assert.ok(
    functions.includes("city_protocol"),
    `Valgrind could not name the functions of ${name}`,
  );
  writeFileSync(join(folder, `${name}.order`), functions);
}
