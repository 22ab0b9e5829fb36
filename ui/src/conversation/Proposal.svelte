<script lang="ts">
  import CalendarClock from "@lucide/svelte/icons/calendar-clock";
  import type { ConversationId, RoutineId } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { planned } from "../city/routines";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { listed } from "../kit/words";

  /** With `within`, it shows only if it was proposed in that conversation. */
  const { id, within }: { id: RoutineId; within?: ConversationId } = $props();
  const city = getCity();
  const routines = city.live((ask) => ask("routine.list", {}));
  const answering = new Attempt();

  const routine = $derived(routines.value?.find((it) => it.id === id));
  const heading = $derived(
    `The chair proposes a ${routine?.kind === "register" ? "register" : "routine"}`,
  );
  const accept = () => city.call("routine.pause", { routineId: id, paused: false });
  const decline = () => city.call("routine.remove", { routineId: id });
</script>

{#if routine?.proposedIn && (within ?? routine.proposedIn) === routine.proposedIn}
  <section class="card warn stack" aria-label={heading}>
    <h3 class="row"><CalendarClock size={18} /> {heading}</h3>
    <div class="stack tight">
      <p class="label">{planned(city, routine)}</p>
      <p class="typed">{routine.text}</p>
      {#if routine.columns?.length}
        <p class="muted small">Columns: {listed(routine.columns.map(({ name }) => name))}.</p>
      {/if}
      {#if routine.done?.length}
        <p class="muted small typed">Done when: {routine.done.join("; ")}</p>
      {/if}
    </div>
    <Problem error={answering.error} />
    <fieldset class="row wrap" disabled={answering.busy}>
      <button {@attach meant} class="button primary" onclick={() => answering.run(accept)}>
        Accept
      </button>
      <button {@attach meant} class="button" onclick={() => answering.run(decline)}>Decline</button>
      <p class="muted small">Each run counts against the budget.</p>
    </fieldset>
  </section>
{/if}
