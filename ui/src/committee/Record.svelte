<script lang="ts">
  import type { Deliberation } from "../bus/protocol.generated";
  import Pill from "../kit/Pill.svelte";
  import { moment } from "../kit/words";
  import Brief from "./Brief.svelte";
  import Ending from "./Ending.svelte";
  import Round from "./Round.svelte";
  import Views from "./Views.svelte";
  import { STATUS } from "./words";

  const { committee }: { committee: Deliberation } = $props();
  const { earlierRounds, decisions, incidents, synthesis, floor } = $derived(committee);

  const toTheOwner = (text: string) => text.replace(/^The owner (?=took|gave)/, "You ");
</script>

<Ending {committee} />
<Brief {committee} />
<Views {committee} />

{#each earlierRounds as round, index (index)}
  {const decision = $derived(decisions[index])}
  <details class="card earlier">
    <summary>
      <span class="label">Round {index + 1}: {decision?.outcome}</span>
      <Pill {...STATUS.verification_failed} />
      <span class="muted why">Tried again because: {round.replanReason}</span>
    </summary>
    <div class="stack">
      <Round {committee} synthesis={round.synthesis} floor={round.floor} {decision} />
    </div>
  </details>
{/each}

{#if earlierRounds.length > 0 && synthesis}
  <h2 class="eyebrow">Round {earlierRounds.length + 1}</h2>
{/if}
<Round {committee} {synthesis} {floor} decision={decisions[earlierRounds.length]} />

{#if incidents.length > 0}
  <section class="stack tight small" aria-label="Along the way">
    <h2 class="eyebrow">Along the way</h2>
    {#each incidents as { at, text, detail }, index (index)}
      <p><span class="muted">{moment(at)}</span> · {toTheOwner(text)}</p>
      {#if detail}<p class="excerpt">{detail}</p>{/if}
    {/each}
  </section>
{/if}

<style>
  .earlier {
    background: none;
  }

  .earlier > div {
    margin-top: 12px;
  }

  .label {
    margin-right: 6px;
  }

  .why {
    display: block;
    margin-top: 4px;
  }
</style>
