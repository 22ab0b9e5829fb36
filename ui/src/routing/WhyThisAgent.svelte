<script lang="ts">
  import type { Task } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Figures from "./Figures.svelte";
  import { whyThisAgent } from "./why";

  const { task }: { task: Task } = $props();
  const city = getCity();

  const why = $derived(whyThisAgent(task, (actor) => city.nameOf(actor)));
</script>

{#if why}
  <section class="card stack" aria-label="Why this agent?">
    <h2>Why this agent?</h2>
    <p>{why}</p>
    {#if task.assignment?.routing}
      <details>
        <summary class="muted small">The figures</summary>
        <Figures routing={task.assignment.routing} />
      </details>
    {/if}
  </section>
{/if}
