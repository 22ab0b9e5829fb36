<script lang="ts">
  import { getCity } from "../city/city";
  import Modal from "../kit/Modal.svelte";
  import { counted } from "../kit/words";
  import Bar from "./Bar.svelte";
  import BudgetForm from "./BudgetForm.svelte";
  import { figure, isExtended, leftOut, limitOf, MEASURES, NAMES, percent } from "./words";

  const city = getCity();
  let editing = $state(false);

  const { budget } = $derived(city.overview);
  const { today, limits, used, level } = $derived(budget);
</script>

<section class="card stack" aria-label="Today">
  <div class="row">
    <h2 class="grow">Today</h2>
    {#if city.overview.city.writable}
      <button class="button small" onclick={() => (editing = true)}>Change the budget…</button>
    {/if}
  </div>
  <dl>
    {#each MEASURES as measure (measure)}
      {const missing = $derived(leftOut(today, measure))}
      <div>
        <dt class="muted small">{NAMES[measure]}</dt>
        <dd class={["figure", { muted: today[measure] === null }]}>{figure(today, measure)}</dd>
        <dd class="muted small">{limitOf(budget, measure)}</dd>
        {#if missing > 0}<dd class="muted small">{counted(missing, "turn")} not reported</dd>{/if}
      </div>
    {/each}
  </dl>
  {#if MEASURES.some((measure) => limits[measure])}
    <Bar share={used} {level} />
    <p class="muted small">
      {percent(used)} of {isExtended(budget) ? "the extra that you allowed" : "today’s budget"} is used.
      When it is spent, the city pauses.
    </p>
  {:else}
    <p class="muted small">There is no daily budget, so nothing limits what this city uses.</p>
  {/if}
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
