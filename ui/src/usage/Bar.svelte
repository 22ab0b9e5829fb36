<script lang="ts">
  import type { BudgetLevel } from "../bus/protocol.generated";

  /** It repeats a figure that is written beside it. */
  const { share, level = "fine" }: { share: number; level?: BudgetLevel } = $props();
</script>

<svg class={level} width="100%" height="6" aria-hidden="true">
  <rect width="100%" height="6" rx="3" fill="var(--line)" />
  {#if share > 0}
    <rect width="{Math.min(100, Math.max(2, share * 100))}%" height="6" rx="3" />
  {/if}
</svg>

<style>
  svg {
    display: block;
    fill: var(--accent);
  }

  .warning {
    fill: var(--warn-line);
  }

  .spent {
    fill: var(--bad);
  }
</style>
