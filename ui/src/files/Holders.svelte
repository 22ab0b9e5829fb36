<!-- Who can change something, and who can only read it. -->
<script lang="ts">
  import type { FolderHolder } from "../bus/protocol.generated";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";

  const { holders }: { holders: FolderHolder[] } = $props();
  const city = getCity();

  const WAYS = [
    ["write", "Can change"],
    ["read", "Can read"],
  ] as const;
</script>

<dl class="row wrap small">
  {#each WAYS as [way, label] (way)}
    {const agents = $derived(holders.filter(({ access }) => access === way))}
    {#if agents.length > 0}
      <div class="row wrap">
        <dt class="muted">{label}</dt>
        {#each agents as { agent } (agent)}
          <dd class="row"><Avatar actor={agent} size={18} /> {city.nameOf(agent)}</dd>
        {/each}
      </div>
    {/if}
  {/each}
</dl>

<style>
  dl {
    gap: 4px 20px;
  }

  div {
    gap: 4px 8px;
  }

  dd {
    gap: 5px;
    font-weight: 550;
  }
</style>
