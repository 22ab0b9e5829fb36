<script lang="ts">
  import type { Routine, RoutineRun } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import Modal from "../kit/Modal.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { reveal } from "../kit/reveal";
  import { moment } from "../kit/words";
  import RoutineForm from "./RoutineForm.svelte";
  import { days, deed, result } from "./words";

  const { routine, chosen }: { routine: Routine; chosen: boolean } = $props();
  const city = getCity();
  const doing = new Attempt();
  let changing = $state(false);
  let removing = $state(false);

  const which = $derived({ routineId: routine.id });
  const [last, ...earlier] = $derived(routine.runs);
  const pause = () => city.call("routine.pause", { ...which, paused: !routine.paused });
  const start = () => city.call("routine.start", which);
  const remove = () => city.call("routine.remove", which).finally(() => (removing = false));
</script>

{#snippet ran(run: RoutineRun)}
  {const { text, href } = $derived(result(city, routine, run))}
  <p class="small">
    <span class="muted">{moment(run.at)}</span>
    {#if href}<a {href}>{text}</a>{:else}{text}{/if}
  </p>
{/snippet}

<li class={["card stack", { warn: last?.outcome.type === "failed" }]} {@attach chosen && reveal}>
  <div class="row wrap">
    <h2 class="grow">{days(routine.every)} at {routine.at}, {deed(city, routine)}</h2>
    <Pill
      text={routine.nextAt ? `Next: ${moment(routine.nextAt)}` : "Paused"}
      tone={routine.nextAt ? "accent" : "plain"}
    />
  </div>
  <p class="typed">{routine.text}</p>
  {#if last}{@render ran(last)}{/if}
  {#if earlier.length > 0}
    <details>
      <summary class="small">Earlier runs</summary>
      <div class="stack tight">
        {#each earlier as run, at (at)}{@render ran(run)}{/each}
      </div>
    </details>
  {/if}
  <Problem error={doing.error} />
  <div class="row wrap">
    <button {@attach meant} class="button small" onclick={() => doing.run(start)}>Run now</button>
    <button {@attach routine.paused && meant} class="button small" onclick={() => doing.run(pause)}>
      {routine.paused ? "Resume" : "Pause"}
    </button>
    <button class="button small" onclick={() => (changing = true)}>Change…</button>
    <button class="button small quiet" onclick={() => (removing = true)}>Remove…</button>
  </div>
</li>

<Modal bind:open={changing} title="Change the routine" wide>
  <RoutineForm {routine} onclose={() => (changing = false)} />
</Modal>

<Modal bind:open={removing} title="Remove this routine?">
  <p>It will not run again. Work that it has begun goes on.</p>
  <div class="row">
    <button {@attach meant} class="button danger" onclick={() => doing.run(remove)}>Remove</button>
    <button class="button quiet" onclick={() => (removing = false)}>Keep it</button>
  </div>
</Modal>
