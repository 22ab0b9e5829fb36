import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { told } from "../src/kit/told";
import { test } from "./hall";
import { ROOT } from "./home";
import { watch } from "./socket";

const NOT_PLAIN =
  /`|\b[ui](8|16|32|64|size)\b|\bf64\b|os error|invalid (type|value)|expected|\b[a-z]+([A-Z][a-z]+)+\b|\bmount\b|runtime|agents-city \w|EOCD|the owner|\bids?\b|[a-z]_[0-9a-f]{4}|take it for empty/;

function inPlainWords(error, what) {
  const { message, hint } = told(error);
  expect.soft(`${message} ${hint}`, what).not.toMatch(NOT_PLAIN);
  expect.soft(message, what).not.toBe("");
}

test("no field of any command is refused in a program's words", async ({ home }) => {
  await home.run(["cities", "create", "Product"]);
  const { send } = await watch(home);
  const types = await readFile(join(ROOT, "ui/src/bus/protocol.generated.ts"), "utf8");
  const commands = [...types.matchAll(/^ {2}"([\w.]+)": \{ input/gm)].map(([, name]) => name);

  let fields = 0;
  for (const command of commands) {
    // The unknown key is read last, and keeps the command from being carried out.
    const { error } = await send(command, { zzz: 0 });
    inPlainWords(error, command);
    for (const [, field] of error.message.split("expected")[1]?.matchAll(/`(\w+)`/g) ?? []) {
      fields += 1;
      const sent = [-1.5, 2 ** 40, " "].map((bad) => send(command, { [field]: bad, zzz: 0 }));
      for (const { error } of await Promise.all(sent)) inPlainWords(error, `${command} ${field}`);
    }
  }
  expect(fields).toBeGreaterThan(commands.length);

  const { error } = await send("budget.set", { turns: -1 });
  expect(error.message).toContain("`turns` was refused");
  expect(told(error, undefined, "Turns a day").message).toBe(
    "“Turns a day” must be a whole number, and not below 0.",
  );
});

test("nor is what is missing, damaged or out of bounds", async ({ home }) => {
  await home.run(["cities", "create", "Product"]);
  const { send, call } = await watch(home);
  const broken = await home.write("Out [new]/broken.zip", "Not a zip.");
  const folder = join(broken, "..");
  await home.write("Out [new]/torn.docx", "PK\u0003\u0004 Torn.");
  await call("agents.add", { name: "Ana", runtime: "external", mounts: [{ src: folder }] });

  for (const [command, input] of [
    ["cities.preview", { file: broken }],
    ["cities.preview", { file: join(folder, "gone.zip") }],
    ["cities.export", { to: join(broken, "inside/") }],
    ["skills.check", { src: broken }],
    ["files.view", { reference: "out-new/gone.pdf" }],
    ["files.view", { reference: "nowhere/gone.pdf" }],
    ["files.view", { reference: "out-new/torn.docx" }],
    ["task.show", { taskId: "2027-01-04-gone" }],
    ["task.open", { title: "Count", deadline: "soon" }],
    ["task.open", { title: "x".repeat(5000) }],
    ["motion.get", { motionId: "m-9" }],
    ["handoff.get", { handoffId: "h-9" }],
    ["committee.get", { deliberationId: "delib_0123abcd" }],
    ["routine.start", { routineId: "r-9" }],
  ]) {
    const { error } = await send(command, input);
    expect.soft(error.message, command).not.toMatch(/unknown field|missing field|no command/);
    inPlainWords(error, command);
  }
});
