<script lang="ts">
  import type { RuntimeStatus } from "../bus/protocol.generated";
  import Markdown from "../kit/Markdown.svelte";
  import Meter from "../kit/Meter.svelte";
  import Problem from "../kit/Problem.svelte";
  import { getMachine } from "./machine.svelte";
  import { INSTALL_GUIDES, installStep, NEEDS_NODE } from "./words";

  const { status }: { status: RuntimeStatus } = $props();
  const { runtime, name, readiness } = $derived(status);
  const { installs } = getMachine();

  const progress = $derived(installs.progress.get(runtime));
  const step = $derived(progress && installStep(progress));
  const action = $derived(
    readiness === "missing"
      ? `Install ${name}`
      : readiness === "too_old"
        ? `Update ${name}`
        : "Install a fresh copy",
  );
  const guide = $derived(`[How to install ${name} yourself](${INSTALL_GUIDES[runtime]})`);
  const note = $derived(
    NEEDS_NODE.includes(runtime) ? `Node.js comes with it, if you have none. ${guide}` : guide,
  );
</script>

<!-- One button for both, so that the focus stays where it is. -->
<div class="row wrap">
  <button
    type="button"
    class={["button", { primary: !progress && readiness === "too_old" }]}
    onclick={() => (progress ? installs.cancel(runtime) : installs.start(runtime))}
  >
    {progress ? "Cancel" : action}
  </button>
  {#if step}
    <Meter label="Installing {name}" {...step} />
  {:else}
    <div class="muted small"><Markdown text={note} /></div>
  {/if}
</div>
<Problem error={installs.failures.get(runtime)} />
