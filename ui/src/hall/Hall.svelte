<script lang="ts">
  import PanelRightClose from "@lucide/svelte/icons/panel-right-close";
  import PanelRightOpen from "@lucide/svelte/icons/panel-right-open";
  import { getCity } from "../city/city";
  import Problem from "../kit/Problem.svelte";
  import CityMap from "../map/CityMap.svelte";
  import { go, here } from "../route";
  import Chair from "./Chair.svelte";
  import Heading from "./Heading.svelte";

  const city = getCity();
  const map = city.live((ask) => ask("map.get", {}));

  const alone = $derived(here().focus === "map");
  const switchLabel = $derived(alone ? "Show the chair" : "Give the map the room");
</script>

<!-- The owner may have been away in an editor, changing the districts. -->
<svelte:window onfocus={map.refresh} />

<div class="hall">
  <section aria-label="The city">
    <Heading map={map.value}>
      <button
        class="button quiet"
        aria-label={switchLabel}
        title={switchLabel}
        onclick={() => go({ city: city.id, view: "hall", focus: alone ? "chair" : "map" })}
      >
        {#if alone}<PanelRightOpen size={18} /> Chair{:else}<PanelRightClose size={18} />{/if}
      </button>
    </Heading>
    {#if map.error}
      <div class="page"><Problem error={map.error} retry={map.refresh} /></div>
    {:else if map.value}
      <CityMap map={map.value}>
        {#if city.overview.city.writable}
          {#if city.overview.agents.length > 0}
            <a class="button primary" href={city.href("new-committee")}>Open a committee</a>
          {:else}
            <a class="button primary" href={city.href("new-agent")}>Add your first agent</a>
          {/if}
        {/if}
      </CityMap>
    {/if}
  </section>
  {#if !alone}<Chair />{/if}
</div>

<style>
  .hall {
    display: flex;
    flex: 1;
    min-height: 0;
  }

  section {
    --gutter: clamp(12px, 3.4cqw, 28px);

    container-type: inline-size;
    display: flex;
    flex: 1;
    flex-direction: column;
    overflow: clip;
    background: radial-gradient(closest-side at 50% 55%, var(--card), var(--paper));
  }
</style>
