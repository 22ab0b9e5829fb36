<script lang="ts">
  import type { BranchChanges } from "../bus/protocol.generated";
  import { counted } from "../kit/words";

  const { found, isRemoved }: { found: BranchChanges; isRemoved: boolean } = $props();

  const FEW = 6;
  const { outside, keptIn } = $derived(found);
  const count = $derived(Math.max(found.work?.outside ?? 0, outside.length));

  let all = $state(false);
  const shown = $derived(all ? outside : outside.slice(0, FEW));
</script>

{#if count > 0 || keptIn}
  <div class="stack" role="group" aria-label="Extra files">
    {#if count > 0}
      <h4>{counted(count, "extra file")}</h4>
      <ul class="plain">
        {#each shown as path (path)}<li class="clip" title={path}>{path}</li>{/each}
      </ul>
    {/if}
    {#if shown.length < outside.length}
      <button class="button small quiet" onclick={() => (all = true)}>
        Show more ({count - shown.length})
      </button>
    {:else if outside.length < count}
      <p class="muted small">And {counted(count - outside.length, "more file")}.</p>
    {/if}
    {#if count > 0 && !isRemoved}
      <p class="muted small">
        Your folder keeps no history of files like these, so they are saved for you whatever you
        decide. If you accept, those that were handed in as the result also go into your folder.
      </p>
    {/if}
    {#if keptIn}
      <details>
        <summary class="muted small">Where the extra files are kept for you</summary>
        <p class="muted small typed">{keptIn}</p>
      </details>
    {/if}
  </div>
{/if}

<style>
  div {
    gap: 4px;
    padding-top: 8px;
    border-top: 1px solid var(--line);
  }

  h4 {
    margin: 0;
    font-size: inherit;
  }
</style>
