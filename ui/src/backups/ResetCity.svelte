<script lang="ts">
  import type { CityReset } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import Problem from "../kit/Problem.svelte";
  import { counted, listed } from "../kit/words";

  const city = getCity();
  const planning = new Attempt();
  let plan = $state.raw<CityReset>();

  const working = $derived(city.everyone.filter(({ turn }) => turn).map((agent) => agent.name));

  const ask = async () => (plan = await city.call("cities.reset", { dryRun: true }));

  async function reset() {
    await city.call("cities.reset", {});
    city.go("hall");
  }
</script>

<section class="card stack" aria-label="Start over">
  <div class="row">
    <div class="stack tight grow">
      <h2>Start over</h2>
      <p class="muted small">Empty the city of its agents and history. A backup is taken first.</p>
    </div>
    <button class="button danger" onclick={() => planning.run(ask)}>Reset this city…</button>
  </div>
  <Problem error={planning.error} />
</section>

<Confirm
  bind:open={() => !!plan, () => (plan = undefined)}
  title="Reset {city.overview.city.name}?"
  yes="Reset"
  no="Keep it as it is"
  tone="primary"
  doing="Taking a backup…"
  onconfirm={reset}
>
  {#if plan}
    <div class="stack tight">
      <p class="label">These go to a backup, which you can restore here</p>
      <ul>
        {#if plan.agents.length > 0}<li>{listed(plan.agents)}</li>{/if}
        {#if plan.committees > 0}<li>{counted(plan.committees, "committee")}</li>{/if}
        <li>All conversations, tasks, letters, routines and instructions</li>
        <li>The goal, the roles that you wrote or changed, and the chair’s role and folders</li>
      </ul>
    </div>
    {#if plan.untouched.length > 0}
      <div class="stack tight">
        <p class="label">Your folders are not touched</p>
        <ul class="typed">
          {#each plan.untouched as path (path)}<li>{path}</li>{/each}
        </ul>
      </div>
    {/if}
    <p>The city keeps its name, icon, budget and roads.</p>
  {/if}
  {#if working.length > 0}<p class="card warn">This stops the work of {listed(working)}.</p>{/if}
</Confirm>

<style>
  ul {
    margin: 0;
    padding-left: 20px;
    white-space: normal;
  }
</style>
