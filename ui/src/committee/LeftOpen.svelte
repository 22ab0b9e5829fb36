<!-- On the page of a committee that the original tool left open. -->
<script lang="ts">
  import { followAdoption } from "../city/adoption";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";

  const { id }: { id: string } = $props();
  const city = getCity();
  const adoption = followAdoption(city);
  const continuing = new Attempt();

  const goOn = () => city.call("adoption.continue", { deliberationId: id });
</script>

{#if adoption.value?.unfinished.some((committee) => committee.id === id)}
  <section class="card warn row" aria-label="Left open">
    <p class="grow">
      <strong>The original tool left this open.</strong>
      Nobody is asked for their next step until you continue it.
    </p>
    {#if city.overview.city.writable}
      <button
        {@attach meant}
        class="button primary"
        disabled={continuing.busy}
        onclick={() => continuing.run(goOn)}
      >
        Continue
      </button>
    {/if}
  </section>
  <Problem error={continuing.error} />
{/if}
