<script lang="ts">
  import Busy from "../kit/Busy.svelte";
  import { getMachine } from "../machine/machine.svelte";
  import RuntimeMend from "../machine/RuntimeMend.svelte";
  import { cannotWork } from "../machine/words";

  /** What keeps a runtime from working, with the way to mend it. Nothing, if it can work. */
  const { runtime }: { runtime: string } = $props();
  const machine = getMachine();
  const status = $derived(machine.named(runtime));
</script>

{#if status && cannotWork(status)}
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
