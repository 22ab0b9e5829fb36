<script lang="ts">
  import Gauge from "@lucide/svelte/icons/gauge";
  import type { Need } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";
  import BudgetForm from "../usage/BudgetForm.svelte";

  const { need }: { need: Need } = $props();
  const city = getCity();
  const resuming = new Attempt();
  let editing = $state(false);

  const resume = () => resuming.run(() => city.call("city.resume", {}));
</script>

<section class="card warn stack" aria-label={need.title}>
  <h3 class="row"><Gauge size={20} /> {need.title}</h3>
  <p>{need.detail}</p>
  <Problem error={resuming.error} />
  <fieldset class="row wrap" disabled={resuming.busy}>
    <button {@attach meant} class="button primary" onclick={resume}>Resume</button>
    <button class="button" onclick={() => (editing = true)}>Change the budget…</button>
    <a class="button" href={city.href("usage")}>See usage</a>
  </fieldset>
</section>

<Modal bind:open={editing} title="The daily budget of {need.cityName}">
  <BudgetForm ondone={() => (editing = false)} />
</Modal>
