<script lang="ts">
  import ShieldAlert from "@lucide/svelte/icons/shield-alert";
  import ShieldCheck from "@lucide/svelte/icons/shield-check";
  import { untrack } from "svelte";
  import type { Slug } from "../bus/protocol.generated";
  import { folderName } from "../city/agents";
  import { getCity } from "../city/city";
  import Problem from "../kit/Problem.svelte";
  import { Live } from "../live/live.svelte";

  const { agent }: { agent: Slug } = $props();
  const city = getCity();
  const live = new Live(() => city.call("changes.protection", { agent }));

  // Looking through a folder takes time, so it is done again only when the folders are others.
  const setup = $derived(JSON.stringify([agent, city.agent(agent)?.mounts]));
  let seen = untrack(() => setup);
  $effect(() => {
    if (setup !== seen) untrack(live.refresh);
    seen = setup;
  });
</script>

{#each live.value ?? [] as { mount, protected: covered, notes } (mount)}
  <div class={["protection small", covered ? "muted" : "card warn"]}>
    {#if covered}<ShieldCheck size={16} />{:else}<ShieldAlert size={16} color="var(--warn)" />{/if}
    <div class="stack tight">
      <p>
        You {covered ? "can" : "cannot"} undo its changes to “{folderName(
          city.agent(agent),
          mount,
        )}”.
      </p>
      {#each notes as note (note)}<p>{note}</p>{/each}
    </div>
  </div>
{/each}
<Problem error={live.error} retry={live.refresh} />

<style>
  .protection {
    display: flex;
    gap: 8px;
  }

  .card {
    padding: 10px 12px;
  }
</style>
