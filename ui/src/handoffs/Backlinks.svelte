<script lang="ts">
  import { getCity } from "../city/city";
  import Problem from "../kit/Problem.svelte";
  import HandoffLink from "./HandoffLink.svelte";

  /** `target` is a record's id, or a note's real path. `except` is the handoff on the screen. */
  const { target, except }: { target: string; except?: string } = $props();
  const city = getCity();

  const linking = city.live(
    () => city.call("handoff.list", { linking: target }),
    ({ type }) => type === "cityChanged",
  );
  const handoffs = $derived(linking.value?.filter(({ id }) => id !== except) ?? []);
</script>

<Problem error={linking.error} retry={linking.refresh} />
{#if handoffs.length > 0}
  <section class="stack" aria-label="Handoffs that link here">
    <h2 class="eyebrow">Handoffs that link here</h2>
    {#each handoffs as handoff (handoff.id)}<HandoffLink {handoff} />{/each}
  </section>
{/if}
