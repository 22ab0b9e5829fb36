import { onMount } from "svelte";
import type { CityId } from "../bus/protocol.generated";
import { SEAT } from "../city/city";
import { LISTED_AT_A_TIME, MAIN } from "../city/conversations";
import { ahead } from "../live/core.svelte";
import { here } from "../route";

/** Asks now for what the Hall will want, so that it is laid out and painted once, with its map. */
export function readHallAhead(city: CityId) {
  onMount(() => {
    if (here().view !== "hall") return;
    ahead.ask("map.get", {}, city);
    ahead.ask("conversation.list", { agent: SEAT, limit: LISTED_AT_A_TIME, also: [MAIN] }, city);
    return ahead.forget;
  });
}
