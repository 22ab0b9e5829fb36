<script lang="ts">
  import type { Routine, RoutineRun } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { planned } from "../city/routines";
  import Proposal from "../conversation/Proposal.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import Details from "../kit/Details.svelte";
  import { meant } from "../kit/meant";
  import Modal from "../kit/Modal.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { reveal } from "../kit/reveal";
  import { told } from "../kit/told";
  import { counted, moment } from "../kit/words";
  import RoutineForm from "./RoutineForm.svelte";
  import { result } from "./words";

  const { routine, chosen }: { routine: Routine; chosen: boolean } = $props();
  const city = getCity();
  const doing = new Attempt();
  let changing = $state(false);
  let removing = $state(false);

  const which = $derived({ routineId: routine.id });
  const [last, ...earlier] = $derived(routine.runs);
  const pause = () => city.call("routine.pause", { ...which, paused: !routine.paused });
  const seen = () => routine.result && doing.run(() => city.call("routine.dismiss", which));
  const next = $derived.by(() => {
    if (routine.paused) return "Paused";
    if (routine.nextAt) return `Next: ${moment(routine.nextAt)}`;
    return routine.waiting > 0 ? `${counted(routine.waiting, "file")} waiting` : "Watching";
  });
  const start = () => city.call("routine.start", which);
  const remove = () => city.call("routine.remove", which);
</script>

{#snippet ran(run: RoutineRun)}
  {const { text, href } = $derived(result(city, routine, run.outcome))}
  <p class="small">
    <span class="muted">{moment(run.at)}{run.files ? `, ${counted(run.files, "file")}` : ""}</span>
    {#if href}<a {href} onclick={seen}>{text}</a>{:else}{text}{/if}
  </p>
  {#if run.outcome.type === "failed"}<Details text={told(run.outcome.error).details} />{/if}
{/snippet}

{#if routine.proposedIn}
  <li><Proposal id={routine.id} /></li>
{:else}
  <li class={["card stack", { warn: routine.problem }]} {@attach chosen && reveal}>
    <div class="row wrap">
      <h2 class="grow">{planned(city, routine)}</h2>
      <Pill text={next} tone={routine.paused ? "plain" : "accent"} />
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
    {#if routine.held > 0}
      <p class="muted small">
        {counted(routine.held, "file")} may be the agent’s own output, or left from a run that was stopped.
        That starts no run: the next one takes {routine.held === 1 ? "it" : "them"} too, or press Run
        now.
      </p>
    {/if}
    {#if last?.outcome.type !== "failed" || last.outcome.error.message !== routine.problem?.message}<Problem
        error={routine.problem}
      />{/if}
    <Problem error={doing.error} />
    <fieldset class="row wrap" disabled={doing.busy}>
      <button {@attach meant} class="button small" onclick={() => doing.run(start)}>Run now</button>
      <button
        {@attach routine.paused && meant}
        class="button small"
        onclick={() => doing.run(pause)}
      >
        {routine.paused ? "Resume" : "Pause"}
      </button>
      <button class="button small" onclick={() => (changing = true)}>Change…</button>
      <button class="button small quiet" onclick={() => (removing = true)}>Remove…</button>
    </fieldset>
  </li>
{/if}

<Modal bind:open={changing} title="Change the routine" wide>
  <RoutineForm {routine} onclose={() => (changing = false)} />
</Modal>

<Confirm bind:open={removing} title="Remove this routine?" yes="Remove" onconfirm={remove}>
  <p>It will not run again. Work that it has begun goes on.</p>
</Confirm>
