<script lang="ts">
  import { getCity } from "../city/city";
  import Item from "../kit/Item.svelte";
  import BringBack from "./BringBack.svelte";

  const city = getCity();
</script>

{#if city.overview.removed.length > 0}
  <ul class="plain stack">
    {#each city.overview.removed as agent (agent.slug)}
      <Item title={agent.name}>
        <a class="button small quiet" href={city.href("agent", agent.slug)}>Its conversations</a>
        <BringBack {agent} />
      </Item>
    {/each}
  </ul>
{:else}
  <p class="card muted small">You have removed no agent.</p>
{/if}
