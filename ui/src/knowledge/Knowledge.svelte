<script lang="ts">
  import type { Live } from "../bus/live.svelte";
  import type { GuideTitle } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Problem from "../kit/Problem.svelte";
  import GuidePage from "./GuidePage.svelte";
  import { addressOf, guideAt, TABS } from "./guides";
  import Shelf from "./Shelf.svelte";

  const { address, guides }: { address?: string; guides: Live<GuideTitle[]> } = $props();
  const city = getCity();

  const which = $derived(guideAt(address));
</script>

<div class="scroll">
  <div class="page narrow stack loose">
    <header class="stack tight">
      <h1>Knowledge</h1>
      <p class="muted">
        What agents are told before they work. Changes count from their next turn.
      </p>
    </header>
    <nav class="row" aria-label="Knowledge">
      {#each TABS as { topic, label } (topic)}
        <a href={city.href("knowledge", topic)} aria-current={topic === which.topic || undefined}>
          {label}
        </a>
      {/each}
    </nav>
    {#key addressOf(which)}
      {#if (which.topic === "domain" || which.topic === "role") && !which.id}
        <Problem error={guides.error} retry={guides.refresh} />
        <Shelf topic={which.topic} guides={guides.value ?? []} />
      {:else}
        <GuidePage {which} />
      {/if}
    {/key}
  </div>
</div>

<style>
  nav {
    gap: 24px;
    border-bottom: 1px solid var(--line);
  }

  a {
    margin-bottom: -1px;
    padding-bottom: 8px;
    border-bottom: 2px solid transparent;
    color: var(--muted);
    font-weight: 600;
    text-decoration: none;
  }

  a:hover {
    color: var(--ink);
  }

  a[aria-current] {
    border-color: var(--accent);
    color: var(--accent);
  }
</style>
