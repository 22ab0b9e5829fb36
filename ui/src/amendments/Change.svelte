<script lang="ts">
  const { diff }: { diff: string } = $props();
  // Only a pair of file names before the first change is left out, so that no added line can hide.
  const FILE_NAMES = /^(?:(?:```|diff |index ).*\r?\n|\r?\n)*--- .*\r?\n\+\+\+ .*/;
  const body = $derived(diff.replace(FILE_NAMES, ""));
  const lines = $derived(body.split("\n").filter((line) => /^[-+ ]\s*\S/.test(line)));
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
