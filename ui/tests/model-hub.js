// A stand-in for huggingface.co, and a folder for which the models are wanted.

import { once } from "node:events";
import { appendFile, copyFile } from "node:fs/promises";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { SAMPLES } from "./home.js";

/** Its first download stalls at 9 MB, and every later one gives what a hotel's Wi-Fi would. */
export async function serveBadly(home) {
  const hub = { asked: 0, close: () => server.close().closeAllConnections() };
  const server = createServer((_, reply) => {
    if (hub.asked++ > 0) reply.end("Welcome to our Wi-Fi");
    else reply.writeHead(200, { "content-length": 9.9e6 }).write(Buffer.alloc(9e6));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  home.env.HF_ENDPOINT = `http://127.0.0.1:${server.address().port}`;
  return hub;
}

/** Adds the agent Counsel, with a note and this many scans in the folder `papers`. */
export async function addCounsel(home, scans) {
  const folder = dirname(await home.write("papers/terms.md", "Dogs may live in the flat."));
  for (let number = 1; number <= scans; number++) {
    const path = join(folder, `receipt ${number}.pdf`);
    await copyFile(join(SAMPLES, "scan.pdf"), path);
    // A copy with the same bytes would not be recognised again.
    await appendFile(path, `\n% ${number}\n`);
  }
  await home.run(["agents", "add", "Counsel", "--runtime", "external"]);
  await home.run(["agents", "mount", "--agent", "counsel", "--src", folder, "--access", "read"]);
}
