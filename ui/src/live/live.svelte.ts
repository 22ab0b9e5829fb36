import { onMount } from "svelte";
import type { BusError, BusEvent, CityId } from "../bus/protocol.generated";
import { asBusError } from "../bus/refusal";
import { coalesce } from "./coalesce";
import { bus } from "./core.svelte";

/** A reply that is kept true for as long as the component that made it lives. */
export class Live<T> {
  value = $state.raw<T>();
  error = $state.raw<BusError>();
  readonly refresh: () => void;

  constructor(read: () => Promise<T>, staleAfter?: (event: BusEvent, city: CityId) => boolean) {
    this.refresh = coalesce(async () => {
      try {
        this.value = await read();
        this.error = undefined;
      } catch (thrown) {
        this.error = asBusError(thrown);
      }
    });
    onMount(() => {
      this.refresh();
      return bus.watch({
        event: (city, event) => staleAfter?.(event, city) && this.refresh(),
        reconnected: this.refresh,
      });
    });
  }
}
