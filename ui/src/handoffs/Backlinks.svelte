<script lang="ts">
  import { getCity } from "../city/city";
  import More from "../kit/More.svelte";
  import HandoffLink from "./HandoffLink.svelte";

  /** `target` is a record's id, or a note's real path. `except` is the handoff on the screen. */
  const { target, except }: { target: string; except?: string } = $props();
  const city = getCity();

  const linking = city.pages((ask, limit) => ask("handoff.list", { linking: target, limit }), 10);
  const handoffs = $derived(linking.items?.filter(({ id }) => id !== except) ?? []);
</script>

{#if handoffs.length > 0}
  <section class="stack" aria-label="Handovers that link here">
    <h2 class="eyebrow">Handovers that link here</h2>
    {#each handoffs as handoff (handoff.id)}<HandoffLink {handoff} />{/each}
  </section>
{/if}
<More of={linking} />
