<script lang="ts">
  import type { Terms } from "./engine";

  const { maker, cost, documents }: Terms = $props();
</script>

<dl class="small" aria-label="What this means">
  <dt class="muted">The AI app</dt>
  <dd>{maker}</dd>
  <dt class="muted">It costs you</dt>
  <dd>{cost}</dd>
  <dt class="muted">Your documents</dt>
  <dd>{documents}</dd>
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 2px 14px;
    padding: 7px 12px;
    border-radius: 10px;
    background: var(--sunk);
  }

  dd {
    overflow-wrap: anywhere;
  }
</style>
