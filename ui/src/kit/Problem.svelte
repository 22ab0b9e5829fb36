<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import type { Snippet } from "svelte";
  import type { BusError } from "../bus/protocol.generated";

  type Props = { error?: BusError | null; retry?: () => void; children?: Snippet };
  const { error, retry, children }: Props = $props();

  /** The core's own hint for a fault of its own names a command, and the owner has no terminal. */
  const REPORT =
    "Try again. If it happens again, the health check in Settings has the details to report.";
</script>

{#if error}
  <div class="problem" role="alert">
    <CircleAlert size={18} color="var(--bad)" />
    <div class="stack tight grow">
      <p class="label typed">{error.message}</p>
      <p class="typed">{error.code === "internal" ? REPORT : error.hint}</p>
      {#if retry || children}
        <div class="row wrap actions">
          {#if retry}<button type="button" class="button" onclick={retry}>Try again</button>{/if}
          {@render children?.()}
        </div>
      {/if}
    </div>
  </div>
{/if}

<style>
  .problem {
    display: flex;
    gap: 10px;
    padding: 12px 14px;
    border: 1px solid color-mix(in srgb, var(--bad) 55%, transparent);
    border-radius: var(--radius);
    background: var(--bad-soft);
    font-size: 13.5px;
    text-align: start;
  }

  .actions {
    margin-top: 4px;
  }
</style>
