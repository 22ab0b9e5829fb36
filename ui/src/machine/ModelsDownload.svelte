<script lang="ts">
  import type { Snippet } from "svelte";
  import Meter from "../kit/Meter.svelte";
  import Problem from "../kit/Problem.svelte";
  import { getMachine } from "./machine.svelte";
  import { downloadStep, megabytes } from "./words";

  /** `children` are the other choices, which make way for the progress. */
  const { children }: { children?: Snippet } = $props();
  const { models } = getMachine();
</script>

<!-- One button for both, so that the focus stays where it is. -->
<div class="row wrap">
  <button
    type="button"
    class={["button", { primary: !models.downloading }]}
    onclick={() => (models.downloading ? models.run("models.cancel") : models.download())}
  >
    {models.downloading ? "Cancel" : `Download ${megabytes(models.status?.missingBytes ?? 0)} MB`}
  </button>
  {#if models.downloading}
    <Meter label="Downloading the models" {...downloadStep(models.status?.download)} />
  {:else}
    {@render children?.()}
  {/if}
</div>
<Problem error={models.problem} />
