// A turn's receipt, and the sum on its agent's page.

import { once } from "node:events";
import { createServer } from "node:http";
import { dirname } from "node:path";

export async function prepare(home) {
  await home.run(["cities", "create", "Product"]);
  await home.write("books/lease.md", "The rent is 950.");
  const books = dirname(await home.write("books/pay.csv", "name,pay\nBo,10\n"));
  const reads = ["lease.md", "pay.csv"].map((name) => ({
    call: "documents_read",
    input: { path: `books/${name}` },
  }));
  const scripted = await home.scripted("accounts", [{ steps: [...reads, { say: "It is 950." }] }]);
  // The gate refuses this computer's own addresses without a question.
  const server = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const address = `http://localhost:${server.address().port}`;
  const tries = `acp:/bin/sh -c 'curl -s -x "$http_proxy" --noproxy "" ${address} >&2; exec "$@"' sh `;
  await home.run(["agents", "add", "Accounts", "--runtime", scripted.replace("acp:", () => tries)]);
  await home.run(["agents", "mount", "--agent", "accounts", "--src", books, "--access", "read"]);
  await home.run(["ask", "--agent", "accounts", "--wait", "What is the rent?"]);
  server.close();
}

export async function walk(home, you) {
  await you.press("Accounts");
  await you.press("Read 2 documents");
  await you.press("It has read 2 documents");
  await you.scene("receipt", "Refused in 1 turn");
}
