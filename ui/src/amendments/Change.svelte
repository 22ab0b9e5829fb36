<script lang="ts">
  const { diff }: { diff: string } = $props();
  const lines = $derived(diff.split(/\r?\n/).filter((it) => /^(?!--- |\+\+\+ )[-+ ].*\S/.test(it)));
</script>

<div class="stack tight">
  {#each lines as line, at (at)}
    {#if line.startsWith("+")}
      <ins class="typed"><span class="eyebrow">Adds</span> {line.slice(1)}</ins>
    {:else if line.startsWith("-")}
      <del class="typed"><span class="eyebrow">Removes</span> {line.slice(1)}</del>
    {:else}
      <p class="typed muted">{line.slice(1)}</p>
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
