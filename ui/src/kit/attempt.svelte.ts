import type { BusError } from "../bus/protocol.generated";
import { asBusError } from "../bus/refusal";

/** Something that the owner asked for: whether it is under way, and why it was refused. */
export class Attempt {
  busy = $state(false);
  error = $state.raw<BusError>();

  async run(work: () => Promise<unknown>) {
    if (this.busy) return;
    this.busy = true;
    this.error = undefined;
    try {
      await work();
    } catch (thrown) {
      this.error = asBusError(thrown);
    } finally {
      this.busy = false;
    }
  }
}
