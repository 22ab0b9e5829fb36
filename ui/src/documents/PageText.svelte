<!-- A page's words as an agent reads them, to copy or to have read out. -->
<script lang="ts">
  import type { Slug } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Busy from "../kit/Busy.svelte";
  import Problem from "../kit/Problem.svelte";
  import { Live } from "../live/live.svelte";
  import Paper from "./Paper.svelte";

  const { agent, reference }: { agent?: Slug; reference: string } = $props();
  const city = getCity();

  // A picture in an office file is a place of its own, and has no pages.
  const place = $derived(reference.replace(/(:picture \d+):page 1$/, "$1"));
  const live = new Live(() => city.call("documents.preview", { agent, reference: place }));
</script>

<Paper>
  {#if live.value}
    {#each live.value.passages.filter(({ cited }) => cited) as { text }, index (index)}
      <p class="typed" dir="auto">{text}</p>
    {:else}
      <p class="muted">No words were found on this page.</p>
    {/each}
  {:else if live.error}
    <Problem error={live.error} retry={live.refresh} />
  {:else}
    <Busy text="Reading…" />
  {/if}
</Paper>
