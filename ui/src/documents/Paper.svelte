<script lang="ts">
  import type { Snippet } from "svelte";

  const { wide = false, children }: { wide?: boolean; children: Snippet } = $props();
</script>

<div class={{ wide }}>{@render children()}</div>

<style>
  div {
    display: grid;
    align-content: start;
    gap: 0.7em;
    width: min(100% - 32px, 54em);
    margin: 16px auto;
    padding: 2.4em 3.6em;
    border-radius: 4px;
    background: var(--card);
    box-shadow: 0 1px 8px rgb(0 0 0 / 0.14);
    font-size: calc(14.5px * var(--zoom));
  }

  .wide {
    gap: 0;
    width: calc(100% - 32px);
    padding-block: 1em;
    padding-right: 1em;
  }
</style>
