<script lang="ts">
  import { linesOf, type Line } from "./lines";

  const { diff }: { diff: string } = $props();
</script>

{#snippet words({ stretches }: Line)}
  {#each stretches as { text, style }, at (at)}
    <svelte:element this={style ?? "span"}>{text}</svelte:element>
  {/each}
{/snippet}

<div class="stack tight">
  {#each linesOf(diff) as line, at (at)}
    {#if line.sign === "+"}
      <ins class="typed"><span class="eyebrow">Adds</span> {@render words(line)}</ins>
    {:else if line.sign === "-"}
      <del class="typed"><span class="eyebrow">Removes</span> {@render words(line)}</del>
    {:else}
      <p class="typed muted">{@render words(line)}</p>
    {/if}
  {/each}
</div>

<style>
  div > * {
    padding: 5px 8px;
    border-radius: 6px;
    text-decoration: none;
  }

  ins {
    background: var(--good-soft);
  }

  del {
    background: var(--bad-soft);
  }
</style>
