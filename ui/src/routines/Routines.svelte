<script lang="ts">
  import CalendarClock from "@lucide/svelte/icons/calendar-clock";
  import { getCity } from "../city/city";
  import Wing from "../city/Wing.svelte";
  import Empty from "../kit/Empty.svelte";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";
  import AtLogin from "./AtLogin.svelte";
  import RoutineCard from "./RoutineCard.svelte";
  import RoutineForm from "./RoutineForm.svelte";

  const { id }: { id?: string } = $props();
  const city = getCity();
  const routines = city.live((ask) => ask("routine.list", {}));
  const all = $derived(routines.value?.filter(({ kind }) => kind !== "register"));
  let adding = $state(false);
</script>

{#snippet add()}
  {#if city.overview.city.writable}
    <button class="button primary" onclick={() => (adding = true)}>New routine</button>
  {/if}
{/snippet}

<Wing action={all?.length ? add : undefined}>
  <Problem error={routines.error} retry={routines.refresh} />
  {#if all?.length === 0}
    <Empty
      icon={CalendarClock}
      title="No routines yet"
      text="Have the city do something by itself. Every Monday at nine, say, ask the chair what changed last week. Or have an agent read each file that arrives in a folder."
      children={add}
    />
  {:else if all}
    <ul class="plain stack">
      {#each all as routine (routine.id)}
        <RoutineCard {routine} chosen={routine.id === id} />
      {/each}
    </ul>
    <AtLogin />
  {/if}
</Wing>

<Modal bind:open={adding} title="New routine" wide>
  <RoutineForm onclose={() => (adding = false)} />
</Modal>
