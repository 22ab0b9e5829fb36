<script lang="ts">
  import ShieldCheck from "@lucide/svelte/icons/shield-check";
  import type { GuardrailRun } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Pill from "../kit/Pill.svelte";

  const { runs }: { runs: GuardrailRun[] } = $props();
  const city = getCity();

  const checks = city.live((ask) => ask("guardrail.list", { retired: false }));
  const textOf = (command: string) =>
    checks.value?.find((it) => it.command === command)?.text ?? "An automatic check";
</script>

<section class="card stack" aria-label="Standing checks">
  <div class="row">
    <ShieldCheck size={18} color="var(--muted)" />
    <h3>Standing checks</h3>
  </div>
  {#each runs as { command, mount, passed, ending, output }, at (at)}
    <div class="stack tight">
      <div class="row">
        <p class="grow typed">{textOf(command)}</p>
        <Pill text={passed ? "Passed" : "Failed"} tone={passed ? "good" : "bad"} />
      </div>
      <details>
        <summary class="muted small">Details</summary>
        <div class="stack tight">
          <p class="muted small">
            <code class="typed">{command}</code>
            {ending}{mount ? ` in ${mount}` : ""}.
          </p>
          {#if output}<p class="typed output">{output}</p>{/if}
        </div>
      </details>
    </div>
  {/each}
</section>

<style>
  .output {
    padding: 8px 10px;
    border-radius: 8px;
    background: var(--sunk);
    font: 12.5px/1.5 var(--mono);
  }
</style>
