import { onMount, untrack } from "svelte";
import type { Input, Reply } from "../bus/bus";
import type { BusError, BusEvent, CityId } from "../bus/protocol.generated";
import { asBusError } from "../bus/refusal";
import { coalesce } from "./coalesce";
import { ahead, bus } from "./core.svelte";
import { concerns, interestsOf, type Followed, type Interest } from "./topics";

/** Sends a command, and has all of the reading done again when that command's topics change. */
export type Ask = <C extends Followed>(
  command: C,
  input: Input<C>,
  city?: CityId,
) => Promise<Reply<C>>;

/** A reply that is kept true for as long as the component that made it lives. */
export class Live<T> {
  value = $state.raw<T>();
  error = $state.raw<BusError>();
  readonly refresh: () => void;
  #followed: { interest: Interest; of?: CityId }[] = [];

  /** `staleAfter` is for news that no topic gives. */
  constructor(
    read: (ask: Ask) => Promise<T>,
    staleAfter?: (event: BusEvent, city: CityId) => boolean,
  ) {
    const ask: Ask = (command, input, of) => {
      this.#followed.push(...interestsOf(command, input).map((interest) => ({ interest, of })));
      return ahead.call(command, input, of);
    };
    const isFollowed = (event: BusEvent, city: CityId) =>
      this.#followed.some(({ interest, of = city }) => of === city && concerns(event, interest));

    this.refresh = coalesce(async () => {
      this.#followed = [];
      try {
        this.value = await read(ask);
        this.error = undefined;
      } catch (thrown) {
        this.error = asBusError(thrown);
      }
    });
    onMount(() => {
      this.refresh();
      return bus.watch({
        event: (city, event) =>
          (isFollowed(event, city) || staleAfter?.(event, city)) && this.refresh(),
        reconnected: this.refresh,
      });
    });
  }
}

/** For a reading whose input is itself live: acts whenever `input` gives another value. */
export function whenChanged(input: () => unknown, act: () => void) {
  const key = $derived(JSON.stringify(input()));
  let last = untrack(() => key);
  $effect(() => {
    if (key !== last) untrack(act);
    last = key;
  });
}
