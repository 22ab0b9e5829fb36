<script lang="ts">
  import ShieldCheck from "@lucide/svelte/icons/shield-check";
  import type { GuardrailRun } from "../bus/protocol.generated";
  import Pill from "../kit/Pill.svelte";

  const { runs }: { runs: GuardrailRun[] } = $props();
</script>

<section class="card stack" aria-label="Guardrails' commands">
  <div class="row">
    <ShieldCheck size={18} color="var(--muted)" />
    <h3>Guardrails' commands</h3>
  </div>
  {#each runs as { command, mount, passed, ending, output }, at (at)}
    <details open={!passed}>
      <summary class="row">
        <code class="grow clip small" title={command}>{command}</code>
        <Pill text={passed ? "Passed" : "Failed"} tone={passed ? "good" : "bad"} />
      </summary>
      <div class="stack tight">
        <p class="muted small">It {ending}{mount ? ` in ${mount}` : ""}.</p>
        {#if output}<p class="typed output">{output}</p>{/if}
      </div>
    </details>
  {/each}
</section>

<style>
  summary::before {
    flex: none;
    margin-right: 0;
  }

  .output {
    padding: 8px 10px;
    border-radius: 8px;
    background: var(--sunk);
    font: 12.5px/1.5 var(--mono);
  }
</style>
