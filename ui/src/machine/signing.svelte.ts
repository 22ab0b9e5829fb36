import type { BusError, Runtime, SignIn } from "../bus/protocol.generated";
import { asBusError } from "../bus/refusal";
import { bus } from "../live/core.svelte";

/** One run of a runtime's own sign-in command. */
export class Signing {
  state = $state.raw<SignIn>();
  error = $state.raw<BusError>();
  /** All that the command has written. */
  output = $state("");

  #sent: Promise<unknown> = Promise.resolve();
  #cancelled = false;

  constructor(private runtime: Runtime) {}

  get over() {
    return this.error !== undefined || ["ended", "cancelled"].includes(this.state?.stage ?? "");
  }

  async follow() {
    const { runtime } = this;
    try {
      let state = this.#learn(await this.#inTurn(() => bus.call("signin.start", { runtime })));
      while (!this.over && !this.#cancelled) {
        state = this.#learn(await bus.call("signin.read", { runtime, after: state.revision }));
      }
    } catch (thrown) {
      this.error = asBusError(thrown);
    }
  }

  answer(text: string) {
    return this.#inTurn(() => bus.call("signin.answer", { runtime: this.runtime, text }));
  }

  type(text: string) {
    void this.#inTurn(() => bus.call("signin.type", { runtime: this.runtime, text }));
  }

  async cancel() {
    this.#cancelled = true;
    if (!this.over) await this.#inTurn(() => bus.call("signin.cancel", { runtime: this.runtime }));
  }

  #learn(state: SignIn) {
    this.output += state.text;
    return (this.state = state);
  }

  /** The core takes these commands side by side, and keys must keep their order. */
  #inTurn<T>(send: () => Promise<T>): Promise<T> {
    const reply = this.#sent.then(send);
    this.#sent = reply.catch(() => {});
    return reply;
  }
}
