import type { Bus, Command, Input, Reply } from "../bus/bus";
import type { CityId } from "../bus/protocol.generated";

const keyOf = (command: Command, input: unknown, city?: CityId) =>
  JSON.stringify([command, input, city]);

/** Readings that are asked for before their screen is made. Each serves once, unless news comes first. */
export class Ahead {
  #replies = new Map<string, Promise<unknown>>();

  constructor(private bus: Pick<Bus, "call" | "watch">) {
    bus.watch({ event: this.forget, reconnected: this.forget });
  }

  readonly forget = () => this.#replies.clear();

  ask<C extends Command>(command: C, input: Input<C>, city?: CityId) {
    const reply = this.bus.call(command, input, city);
    const key = keyOf(command, input, city);
    this.#replies.set(key, reply);
    reply.catch(() => this.#replies.delete(key));
  }

  /** The reply that was asked for ahead, or else a fresh one. */
  call<C extends Command>(command: C, input: Input<C>, city?: CityId): Promise<Reply<C>> {
    const key = keyOf(command, input, city);
    const reply = this.#replies.get(key) as Promise<Reply<C>> | undefined;
    this.#replies.delete(key);
    return reply ?? this.bus.call(command, input, city);
  }
}
