// An OpenCode plugin, for what its settings and ACP leave out.
import { createHash } from "node:crypto";
import process from "node:process";

// Taken out of the environment, so that the agent's commands do not inherit it.
const key = process.env.CITY_HALL_KEY;
delete process.env.CITY_HALL_KEY;

// In a cage that key is a stand-in, and a request that carries it goes to the gate for the real one.
const gate = process.env.CITY_HALL_KEY_ADDRESS;
if (key && gate) {
  const { fetch, Headers, URL } = globalThis;
  const diverted = (url, init) => {
    const isKeyed = [...new Headers(init?.headers).values()].some((value) => value.endsWith(key));
    if (!isKeyed) return fetch(url, init);
    const { pathname, search } = new URL(url);
    return fetch(new URL(gate).origin + pathname + search, init);
  };
  globalThis.fetch = Object.assign(diverted, fetch);
}

function tell(sessionId, cityHall) {
  const update = { sessionUpdate: "session_info_update", _meta: { cityHall } };
  const notice = { jsonrpc: "2.0", method: "session/update", params: { sessionId, update } };
  process.stdout.write(`${JSON.stringify(notice)}\n`);
}

const CUT = "stream disconnected";
const MOST_OVERFLOWS = 3;
let cuts = 0;
let overflows = 0;

// As many as Kimi Code allows. OpenCode would let a model repeat itself for ever.
const MOST_REPEATS = 12;
/** The turn's finished calls, and what each did. */
const calls = new Map();
let repeats = 0;

/** Counts the calls in a row that did what an earlier one did, with the same result. */
function isCircling({ id, tool, state: { status, input, output, error } }) {
  if (!["completed", "error"].includes(status) || calls.has(id)) return false;
  const deed = createHash("sha256")
    .update(JSON.stringify([tool, input, output, error]))
    .digest("hex");
  repeats = [...calls.values()].includes(deed) ? repeats + 1 : 0;
  calls.set(id, deed);
  return repeats >= MOST_REPEATS;
}

export const cityHall = async () => ({
  // A given key goes to the provider of the model in use, or else to OpenCode's own.
  config: async (config) => {
    if (!key) return;
    const [name] = (process.env.CITY_HALL_MODEL ?? config.model ?? "opencode").split("/");
    const provider = ((config.provider ??= {})[name] ??= {});
    provider.options = { ...provider.options, apiKey: key };
  },

  // OpenCode asks once for the commands that it finds in a shell line, and runs a line with none
  // unasked, though `> file` empties a file. This gives every line a command.
  "tool.execute.before": async ({ tool }, { args }) => {
    if (tool === "bash" && process.platform !== "win32") {
      args.command = `true\n${args.command}`;
    }
  },

  // Over ACP it counts only a turn's last request, retries in silence and drops an error's status.
  event: async ({ event: { type, properties } }) => {
    const { sessionID, part, status, error } = properties ?? {};
    if (type === "message.part.updated" && part.type === "step-finish") {
      tell(sessionID, { ranOn: part.reason === "length" });
      const { input, output, reasoning, cache } = part.tokens;
      const tokens = { input: input + cache.write, cached: cache.read, output: output + reasoning };
      tell(sessionID, { tokens });
      // After an answer that broke off it asks again at once, and for ever.
      cuts = ["unknown", "other"].includes(part.reason) && output === 0 ? cuts + 1 : 0;
      if (cuts > 0) tell(sessionID, { retry: { attempt: cuts, seconds: 0, message: CUT } });
    } else if (type === "message.part.updated" && part.type === "tool") {
      if (isCircling(part)) tell(sessionID, { circles: true });
    } else if (type === "session.status" && status.type === "retry") {
      const seconds = (status.next - Date.now()) / 1000;
      tell(sessionID, { retry: { attempt: status.attempt, seconds, message: status.message } });
    } else if (type === "session.idle") {
      [cuts, overflows, repeats] = [0, 0, 0];
      calls.clear();
    } else if (type === "session.error" && error?.name === "ContextOverflowError") {
      // It sums the conversation up and asks again, for ever if that does not help.
      overflows += 1;
      const retry = { attempt: overflows, seconds: 0, message: "context overflow" };
      tell(sessionID, overflows < MOST_OVERFLOWS ? { status: 413 } : { retry });
    } else if (type === "session.error" && sessionID) {
      const signedOut = error?.name === "ProviderAuthError";
      tell(sessionID, { status: signedOut ? 401 : error?.data?.statusCode });
    }
  },
});
