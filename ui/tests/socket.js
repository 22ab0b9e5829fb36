import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import WebSocket from "ws";

/** The owner on one connection, which keeps the events that it is sent. */
export async function watch(home) {
  const endpoint = await readFile(join(home.path, ".agents-city/.runtime/core.json"));
  const { url, token } = JSON.parse(endpoint);
  const [socket, waiting, events] = [new WebSocket(url), new Map(), []];
  socket.on("message", (data) => {
    const frame = JSON.parse(data);
    if (frame.type === "event") events.push(frame.event);
    else waiting.get(frame.id)?.(frame);
  });
  await once(socket, "open");
  socket.send(JSON.stringify({ type: "hello", token, watch: true }));
  const send = (command, input = {}, as) => {
    const id = randomUUID();
    socket.send(JSON.stringify({ type: "request", id, command, input, as }));
    return new Promise((resolve) => waiting.set(id, resolve));
  };
  const call = async (...request) => {
    const { result, error } = await send(...request);
    if (error) throw Error(`${request[0]}: ${error.message}`);
    return result;
  };
  return { send, call, events };
}
