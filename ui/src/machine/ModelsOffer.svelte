<script lang="ts">
  import ScanText from "@lucide/svelte/icons/scan-text";
  import { onMount } from "svelte";
  import { getMachine } from "./machine.svelte";
  import ModelsDownload from "./ModelsDownload.svelte";
  import { modelsOffer } from "./words";

  /** The one question about the models. It goes for good once it is answered. */
  const { models } = getMachine();
  onMount(models.live.refresh);
</script>

{#if models.status && models.downloadable && !models.status.declined}
  <section class="card stack" aria-label="Models for your documents">
    <h3 class="row"><ScanText size={18} /> {modelsOffer(models.status)}</h3>
    <p class="small">
      It takes one download from {models.status.host}. Your files stay on this computer.
    </p>
    <ModelsDownload>
      <button type="button" class="button quiet" onclick={() => models.run("models.decline")}>
        No thanks
      </button>
    </ModelsDownload>
  </section>
{/if}

<style>
  section {
    gap: 8px;
    background: var(--accent-soft);
  }

  h3 {
    font-size: 14px;
  }

  h3 :global(svg) {
    flex: none;
  }
</style>
