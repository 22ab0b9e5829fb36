import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import { eventually, field, follow, press, shows, test } from "./hall";

/** Serves a small package whose program starts the real Claude Code. Its first download stalls. */
async function serveClaude(home) {
  const real = await home.install("claude", "elsewhere");
  await home.write("package/claude", `#!/bin/sh\nexec '${real}' "$@"\n`);
  const packing = { cwd: home.path, encoding: "buffer" };
  const { stdout: archive } = await promisify(execFile)("tar", ["-cz", "package"], packing);
  const integrity = `sha512-${createHash("sha512").update(archive).digest("base64")}`;
  const place = `node_modules/@anthropic-ai/claude-code-linux-${process.arch}`;
  const pins = { packages: { [place]: { version: "2.1.0", integrity } } };

  const replies = [
    (reply) => reply.writeHead(200, { "content-length": 4e6 }).write(Buffer.alloc(2e6)),
    (reply) => reply.end("Welcome to our Wi-Fi"),
    (reply) => reply.end(archive),
  ];
  const server = createServer((_, reply) => replies.shift()(reply)).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  home.env.npm_config_registry = `http://127.0.0.1:${server.address().port}`;
  home.env.AGENTS_CITY_RUNTIME_PINS = await home.write("pins.json", JSON.stringify(pins));
}

async function openSettings(home, page, name) {
  await home.run(["cities", "create", "Product"]);
  await page.goto(await home.address());
  await follow(page, "Settings");
  return page.getByRole("listitem", { name });
}

test("a runtime is installed, after a cancel and a bad download", async ({ home, page }) => {
  await serveClaude(home);
  const card = await openSettings(home, page, "Claude Code");
  await press(card, "Install Claude Code");
  await shows(card, "2 of 4 MB");
  await page.reload();
  await shows(card, "2 of 4 MB");
  await press(card, "Cancel");

  await press(card, "Install Claude Code");
  await shows(card.getByRole("alert"), "not the file that its maker published");
  await press(card, "Install Claude Code");
  await shows(card, "Signed out");
  expect(await card.getByRole("alert").count()).toBe(0);
  await press(card, "Sign in to Claude Code");
  await shows(page.getByRole("dialog"), "It opens claude.ai");
});

test("full_ a conversation offers the sign-in, whose link waits for a click", async ({
  home,
  page,
}) => {
  await home.install("claude");
  await home.run(["cities", "create", "Product"]);
  await home.run(["seat", "--runtime", "claude"]);
  await home.run(["ask", "Hello"]);
  await page.addInitScript(() => {
    globalThis.opened = [];
    globalThis.open = (url) => globalThis.opened.push(url);
  });
  await page.goto(await home.address());
  await press(page, "Sign in");

  const card = page.getByRole("dialog");
  const opened = () => page.evaluate(() => globalThis.opened);
  await field(card, "Paste code here if prompted").fill("dummy#code");
  expect(await opened()).toEqual([]);
  await press(card, "Open the sign-in page");
  expect(await opened()).toEqual([expect.stringMatching(/^https:\/\/claude\.ai\/oauth\//)]);
  await press(card, "Continue");
  await shows(card.getByRole("alert"), "Check that this computer is online");
  await card.getByRole("alert").getByText("Details").click();
  await shows(card.getByRole("alert"), "internet connection");

  await press(card, "Try again");
  await shows(card, "Open the sign-in page");
  await press(card, "Cancel");
  await eventually(() => home.call("signin.read", { runtime: "claude" })).toMatchObject({
    stage: "cancelled",
  });
});

test("full_ a sign-in is finished by its buttons and in its terminal", async ({ home, page }) => {
  await home.install("opencode");
  const runtime = await openSettings(home, page, "OpenCode");
  page.setDefaultTimeout(120_000);
  await press(runtime, "Sign in to OpenCode");

  const card = page.getByRole("dialog");
  await press(card, "OpenRouter");
  await field(card, "Enter your API key").waitFor();
  await card.getByText("See everything").click();
  await shows(field(card, "Terminal"), "Enter your API key");
  await field(card, "Terminal").click();
  await page.keyboard.type("dummy-key\n");
  await card.waitFor({ state: "detached" });
  const store = await readFile(`${home.path}/.local/share/opencode/auth.json`);
  expect(JSON.parse(store).openrouter.key).toBe("dummy-key");
});
