<script lang="ts">
  import { getCity } from "../city/city";
  import { WINGS } from "../city/wings";
  import Problem from "../kit/Problem.svelte";
  import DayChart from "./DayChart.svelte";
  import SpendTable from "./SpendTable.svelte";
  import Today from "./Today.svelte";
  import { dayName, MEASURES, NAMES, type Measure } from "./words";

  const city = getCity();
  let days = $state(30);
  let drawn = $state<Measure>("turns");

  const usage = city.live((ask) => ask("usage.get", { days }));

  function look(back: number) {
    days = back;
    usage.refresh();
  }
</script>

<div class="scroll">
  <div class="page narrow stack loose">
    <header class="stack tight">
      <h1>Usage</h1>
      <p class="muted">{WINGS.usage.about}</p>
    </header>

    <Today />

    <div class="row">
      <h2 class="eyebrow grow">Over time</h2>
      <select class="input" aria-label="What the bars show" bind:value={drawn}>
        {#each MEASURES as measure (measure)}<option value={measure}>
            {NAMES[measure]}
          </option>{/each}
      </select>
      <select class="input" aria-label="Period" bind:value={() => days, look}>
        {#each [7, 30, 90] as count (count)}<option value={count}>Last {count} days</option>{/each}
      </select>
    </div>
    <Problem error={usage.error} retry={usage.refresh} />

    {#if usage.value?.total.turns === 0}
      <p class="muted">No agent has worked in these days. What they use will appear here.</p>
    {:else if usage.value}
      {const { byAgent, byCommittee, byDay, total } = $derived(usage.value)}
      <section class="card stack">
        <h3>By day</h3>
        <DayChart usage={usage.value} {drawn} />
        <details>
          <summary class="muted small">Each day’s figures</summary>
          <SpendTable
            label="By day"
            heading="Day"
            {drawn}
            rows={[
              { name: "All these days", spend: total },
              ...byDay.map((spend) => ({ name: dayName(spend.day), spend })).reverse(),
            ]}
          />
        </details>
      </section>
      <section class="card stack tight">
        <h3>By agent</h3>
        <SpendTable
          label="By agent"
          heading="Agent"
          {drawn}
          rows={byAgent.map((spend) => ({
            name: spend.name,
            href: city.agent(spend.agent) && city.href("agent", spend.agent),
            spend,
          }))}
        />
      </section>
      {#if byCommittee.length > 0}
        <section class="card stack tight">
          <h3>By committee</h3>
          <SpendTable
            label="By committee"
            heading="Question"
            {drawn}
            rows={byCommittee.map((spend) => ({
              name: spend.question,
              href: city.href("committee", spend.deliberationId),
              spend,
            }))}
          />
        </section>
      {/if}
    {/if}

    <p class="muted small">
      Cost is each AI app’s own estimate, in US dollars. It is not a bill, and a subscription is not
      charged it. “Unknown” means that the app reported nothing, and “At least” that some turns are
      left out.
    </p>
  </div>
</div>

<style>
  select {
    width: auto;
    padding-block: 4px;
    font-size: 13px;
  }
</style>
