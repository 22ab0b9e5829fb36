<script lang="ts">
  import Busy from "../kit/Busy.svelte";
  import { getMachine } from "../machine/machine.svelte";
  import RuntimeMend from "../machine/RuntimeMend.svelte";
  import { isHeld } from "../machine/engine";

  /** What keeps a runtime from working, with the way to mend it. Nothing, if it can work. */
  type Props = { runtime: string; provider?: string; model?: string | null };
  const { runtime, provider, model }: Props = $props();
  const machine = getMachine();
  const status = $derived(machine.named(runtime));
</script>

{#if status && isHeld(status, { provider, model })}
  <div class="card warn stack">
    <div class="row">
      <p class="label grow">{status.name} cannot work yet</p>
      {#if machine.checking.has(runtime)}<Busy text="Checking…" />{/if}
      <button type="button" class="button small" onclick={() => machine.check(runtime)}>
        Check again
      </button>
    </div>
    {#key runtime}<RuntimeMend {status} />{/key}
  </div>
{/if}

<style>
  .card {
    gap: 6px;
    padding: 10px 12px;
  }
</style>
