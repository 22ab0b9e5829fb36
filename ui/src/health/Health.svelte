<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Busy from "../kit/Busy.svelte";
  import Problem from "../kit/Problem.svelte";
  import { counted } from "../kit/words";
  import { getMachine } from "../machine/machine.svelte";
  import { findings, type Finding } from "./findings";
  import Log from "./Log.svelte";

  const MARKS = {
    fine: { Icon: CircleCheck, colour: "var(--good)", word: "Fine" },
    warning: { Icon: TriangleAlert, colour: "var(--warn)", word: "Warning" },
    fault: { Icon: CircleAlert, colour: "var(--bad)", word: "Fault" },
  };

  const city = getCity();
  const machine = getMachine();
  const checking = new Attempt();
  let found = $state.raw<Finding[]>();

  const faults = $derived(found?.filter(({ verdict }) => verdict === "fault").length ?? 0);
  const verdict = $derived(faults ? `${counted(faults, "thing")} to mend` : "No fault was found");

  // Only when asked, since a locked keychain asks for its password.
  async function check() {
    const health = await city.call("health.check", {});
    machine.cage = health.cage;
    machine.listing.refresh();
    found = findings(health);
  }
</script>

<div class="card stack">
  <div class="row">
    <div class="grow" aria-live="polite">
      {#if found}
        <h3>{verdict}</h3>
      {:else}
        <p>Checks this city’s agents, folders and records, the cage and the keychain.</p>
      {/if}
    </div>
    {#if checking.busy}<Busy text="Checking…" />{/if}
    <button class="button small" onclick={() => checking.run(check)}>Run a health check</button>
  </div>
  <Problem error={checking.error} />
  {#if found}
    <ul class="plain stack">
      {#each found as { verdict, title, detail, cause, agent, isSetback }, index (index)}
        {const { Icon, colour, word } = $derived(MARKS[verdict])}
        <li class="row">
          <Icon size={18} color={colour} />
          <div class="grow">
            <p class="label"><span class="unseen">{word}:</span> {title}</p>
            {#if detail}<p class="muted small typed">{detail}</p>{/if}
            {#if cause}<details class="muted small">
                <summary>Details</summary>
                <p class="typed">{cause}</p>
              </details>{/if}
          </div>
          {#if agent}
            <a class="button small" href={city.href("agent", agent.slug)}>Go to {agent.name}</a>
          {:else if isSetback}
            <a class="button small" href={city.href("city")}>Go to this city’s settings</a>
          {/if}
        </li>
      {/each}
    </ul>
  {/if}
  <Log />
</div>

<style>
  li {
    position: relative;
    align-items: start;
  }
</style>
