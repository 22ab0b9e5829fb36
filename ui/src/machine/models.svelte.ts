import type { BusError, DocumentModels } from "../bus/protocol.generated";
import { asBusError } from "../bus/refusal";
import { bus } from "../live/core.svelte";
import { Live } from "../live/live.svelte";

const BETWEEN_LOOKS_MS = 300;

/** The models for scans and meanings. A download belongs to the core, so it outlasts any screen. */
export class Models {
  readonly live = new Live(() => bus.call("models.status", {}));
  #asking = $state(false);
  #refusal = $state.raw<BusError>();

  constructor() {
    $effect(() => {
      if (!this.live.value || !this.downloading) return;
      const timer = setTimeout(this.live.refresh, BETWEEN_LOOKS_MS);
      return () => clearTimeout(timer);
    });
  }

  get status(): DocumentModels | undefined {
    return this.live.value;
  }

  get downloading() {
    return this.#asking || !!this.status?.download;
  }

  /** Whether a download would bring anything. */
  get downloadable() {
    return this.status?.source === "own" && this.status.missingBytes > 0;
  }

  get problem() {
    return this.downloading ? undefined : (this.#refusal ?? this.status?.problem);
  }

  async download() {
    this.#asking = true;
    await this.run("models.download");
    this.#asking = false;
  }

  async run(command: "models.download" | "models.cancel" | "models.decline" | "models.remove") {
    this.#refusal = undefined;
    try {
      this.live.value = await bus.call(command, {});
    } catch (thrown) {
      // The status tells of a download that failed, for as long as that matters.
      if (command !== "models.download") this.#refusal = asBusError(thrown);
    }
    this.live.refresh();
  }

  async choose(folder: string | null) {
    this.#refusal = undefined;
    this.live.value = await bus.call("models.choose", { folder });
  }
}
