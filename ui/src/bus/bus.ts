import {
  MAX_FRAME_BYTES,
  type BusError,
  type BusEvent,
  type CityId,
  type ClientFrame,
  type Commands,
  type CoreFrame,
  type JsonValue,
} from "./protocol.generated";
import { asBusError, Refusal } from "./refusal";

export type Command = keyof Commands;
export type Input<C extends Command> = Commands[C]["input"];
export type Reply<C extends Command> = Commands[C]["reply"];

export type Door = { url: string; token: string };

/**
 * Finds the core. It is given the last door if that one's token was refused, and throws
 * `unauthenticated` when there is no point in trying again.
 */
export type Locate = (refused?: Door) => Promise<Door>;

export type Link =
  | { state: "connecting" | "open" }
  | { state: "lost"; error?: BusError }
  | { state: "shut"; error: BusError };

export type Watcher = {
  event: (city: CityId, event: BusEvent) => void;
  /** Events may have been missed, so whatever was read is stale. */
  reconnected: () => void;
};

type Unanswered = {
  frame: string;
  resolve: (result: unknown) => void;
  reject: (refusal: Refusal) => void;
};

const FIRST_PAUSE_MS = 150;
const LONGEST_PAUSE_MS = 3000;

const TOO_LARGE: BusError = {
  code: "too_large",
  message: "This is too long to send.",
  hint: "Shorten it, or put the long part in a file that the agent can read.",
};

/** The connection to the core. It mends itself, and no request is lost or has two effects. */
export class Bus {
  #unanswered = new Map<string, Unanswered>();
  #watchers = new Set<Watcher>();
  #welcomed?: WebSocket;
  #everWelcomed = false;
  #pause = FIRST_PAUSE_MS;

  constructor(
    private locate: Locate,
    private report: (link: Link) => void,
  ) {
    void this.#connect();
  }

  call<C extends Command>(command: C, input: Input<C>, city?: CityId): Promise<Reply<C>> {
    const id = crypto.randomUUID();
    const request: ClientFrame = { type: "request", id, command, city, input: input as JsonValue };
    const frame = JSON.stringify(request);
    // The core hangs up on a larger frame, which would then be sent again for ever.
    if (new TextEncoder().encode(frame).length > MAX_FRAME_BYTES) {
      return Promise.reject(new Refusal(TOO_LARGE));
    }
    return new Promise((resolve, reject) => {
      this.#unanswered.set(id, { frame, resolve: (reply) => resolve(reply as Reply<C>), reject });
      this.#welcomed?.send(frame);
    });
  }

  /** Returns the function that stops watching. */
  watch(watcher: Watcher): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  async #connect(refused?: Door) {
    try {
      this.#enter(await this.locate(refused));
    } catch (thrown) {
      const error = asBusError(thrown);
      if (error.code === "unauthenticated") this.report({ state: "shut", error });
      else this.#tryLater(error);
    }
  }

  #enter(door: Door) {
    const socket = new WebSocket(door.url);
    const hello: ClientFrame = { type: "hello", token: door.token, watch: true };
    let farewell: BusError | undefined;

    socket.onopen = () => socket.send(JSON.stringify(hello));
    socket.onmessage = ({ data }) => {
      const frame: CoreFrame = JSON.parse(data);
      switch (frame.type) {
        case "welcome":
          return this.#welcome(socket);
        case "event":
          return this.#watchers.forEach((watcher) => watcher.event(frame.city, frame.event));
        case "reply":
          return this.#take(frame.id)?.resolve(frame.result);
        case "failure":
          if (frame.id === null) farewell = frame.error;
          else this.#take(frame.id)?.reject(new Refusal(frame.error));
      }
    };
    socket.onclose = () => {
      this.#welcomed = undefined;
      this.#tryLater(farewell, farewell?.code === "unauthenticated" ? door : undefined);
    };
  }

  #welcome(socket: WebSocket) {
    this.#welcomed = socket;
    this.#pause = FIRST_PAUSE_MS;
    this.report({ state: "open" });
    for (const { frame } of this.#unanswered.values()) socket.send(frame);
    if (this.#everWelcomed) this.#watchers.forEach((watcher) => watcher.reconnected());
    this.#everWelcomed = true;
  }

  #take(id: string) {
    const request = this.#unanswered.get(id);
    this.#unanswered.delete(id);
    return request;
  }

  #tryLater(error?: BusError, refused?: Door) {
    this.report({ state: "lost", error });
    setTimeout(() => this.#connect(refused), this.#pause);
    this.#pause = Math.min(this.#pause * 2, LONGEST_PAUSE_MS);
  }
}
