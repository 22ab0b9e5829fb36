// The real `city-hall` on a screen of its own, driven through WebKitWebDriver.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { PROGRAM } from "../home.js";
import { until } from "./visitor.js";

/** The tour has a network to itself, so any port is free. */
const PORT = 4444;

async function send(method, path, input) {
  const body = input && JSON.stringify(input);
  const response = await fetch(`http://127.0.0.1:${PORT}${path}`, { method, body });
  const { value } = await response.json();
  if (!response.ok) throw Error(`${value.error}: ${value.message}`);
  return value;
}

/** Gives the window to `use`, and closes it afterwards. */
export async function withWindow(variables, use) {
  const env = { ...variables, LANG: "C.UTF-8", NO_AT_BRIDGE: "1" };
  const programs = [];
  function start(line) {
    const [program, ...words] = line.split(" ");
    programs.unshift(spawn(program, words, { env, stdio: ["ignore", "pipe", "ignore"] }));
    return programs[0];
  }
  const serve = async (line) => (await once(createInterface(start(line).stdout), "line"))[0];
  const run = (program, ...words) => promisify(execFile)(program, words, { env });

  let session;
  try {
    // Abstract sockets belong to this network alone, so the real desktop is never touched.
    env.DISPLAY = `:${await serve("Xvfb -displayfd 1 -nolisten unix -noreset -screen 0 1440x1024x24")}`;
    env.DBUS_SESSION_BUS_ADDRESS = await serve(
      "dbus-daemon --session --address=unix:abstract=session --print-address",
    );
    env.TAURI_WEBVIEW_AUTOMATION = "true";
    start(`WebKitWebDriver --port=${PORT}`);
    await until("reach WebKitWebDriver", () => send("GET", "/status"));
    const app = { "webkitgtk:browserOptions": { binary: join(dirname(PROGRAM), "city-hall") } };
    const { sessionId } = await send("POST", "/session", { capabilities: { alwaysMatch: app } });
    session = `/session/${sessionId}`;

    const execute = (how, script) =>
      send("POST", `${session}/execute/${how}`, { script, args: [] });
    const evaluate = (script) => execute("sync", `return ${script}`);
    async function photograph(file, width, height) {
      await until(`resize to ${width}x${height}`, async () => {
        if (await evaluate(`innerWidth === ${width} && innerHeight === ${height}`)) return true;
        const find = ["search", "--onlyvisible", "--class", "city-hall"];
        await run("xdotool", ...find, "windowsize", `${width}`, `${height}`);
      });
      // The screen lags the page by a frame or two, and then by any transition.
      await execute("async", "requestAnimationFrame(() => setTimeout(arguments[0], 250))");
      // WebDriver's own screenshot never answers where WebKit draws without a graphics card.
      const crop = ["-crop", `${width}x${height}+0+0`, "+repage"];
      await run("import", "-silent", "-window", "root", ...crop, `png24:${file}`);
    }
    await run("xdotool", "mousemove", "1439", "1023");
    await use({ evaluate, photograph, run });
  } finally {
    if (session) await send("DELETE", session).catch(console.error);
    for (const program of programs) {
      if (program.kill()) await once(program, "exit");
    }
  }
}
