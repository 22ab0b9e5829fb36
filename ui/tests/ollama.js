// A stand-in for Ollama, on a port of its own, that also takes a key like a gateway.

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const CALL = { function: { name: "read_document", arguments: '{"path": "lease.pdf"}' } };
const MODELS = ["qwen3:14b", "llama3.2:1b", "gpt-oss:120b-cloud"];
const PAGES = {
  "/v1/models": { data: [] },
  "/api/version": { version: "0.12.0" },
  "/api/tags": { models: MODELS.map((name) => ({ name })) },
  "/api/ps": { models: [{ name: "qwen3:14b", context_length: 32768 }] },
};

async function serve(answer) {
  const server = createServer(async (request, response) => {
    const [status, page] = await answer(request);
    response.writeHead(status).end(JSON.stringify(page));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `localhost:${server.address().port}`;
}

/** Only its first model calls a tool. Gives its address. */
export function startOllama() {
  return serve(async (request) => {
    if (request.method === "GET") return [PAGES[request.url] ? 200 : 404, PAGES[request.url]];
    const { model } = await json(request);
    const message = model === MODELS[0] ? { tool_calls: [CALL] } : { content: "I like leases." };
    return [200, { choices: [{ message }] }];
  });
}

export function startGateway(key) {
  return serve(({ url, headers }) => {
    if (headers.authorization !== `Bearer ${key}`) return [401, {}];
    return url === "/v1/models" ? [200, { data: [{ id: "firm-large" }] }] : [404, {}];
  });
}
