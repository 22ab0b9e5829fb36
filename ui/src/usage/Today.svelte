<script lang="ts">
  import { getCity } from "../city/city";
  import Modal from "../kit/Modal.svelte";
  import { counted } from "../kit/words";
  import Bar from "./Bar.svelte";
  import BudgetForm from "./BudgetForm.svelte";
  import {
    figure,
    isExtended,
    isLimited,
    leftOut,
    limitOf,
    MEANINGS,
    MEASURES,
    NAMES,
    percent,
  } from "./words";

  const city = getCity();
  let editing = $state(false);

  const { budget } = $derived(city.overview);
  const { today, used, level } = $derived(budget);
</script>

<section class="card stack" aria-label="Today">
  <div class="row">
    <h2 class="grow">Daily budget</h2>
    {#if city.overview.city.writable}
      <button class="button small" onclick={() => (editing = true)}>Change the budget…</button>
    {/if}
  </div>
  {#if isLimited(budget)}
    <p>
      <span class="figure">{percent(used)}</span>
      of {isExtended(budget) ? "the extra that you allowed" : "today’s budget"} is used. When it is spent,
      the city pauses.
    </p>
    <Bar share={used} {level} />
  {:else}
    <p>There is no daily budget, so nothing limits what this city uses.</p>
  {/if}
  <dl>
    {#each MEASURES as measure (measure)}
      {const missing = $derived(leftOut(today, measure))}
      <div class="small">
        <dt class="label">{NAMES[measure]}</dt>
        <dd>{figure(today, measure)} so far</dd>
        <dd>{limitOf(budget, measure)}</dd>
        {#if missing > 0}<dd class="muted">{counted(missing, "turn")} not reported</dd>{/if}
        <dd class="muted">{MEANINGS[measure]}</dd>
      </div>
    {/each}
  </dl>
</section>

<Modal bind:open={editing} title="The daily budget">
  <BudgetForm ondone={() => (editing = false)} />
</Modal>

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 16px;
  }

  .figure {
    font-size: 22px;
    font-weight: 650;
    letter-spacing: -0.02em;
  }
</style>
