<script lang="ts">
  import type { Need, RoutineId } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Proposal from "../conversation/Proposal.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Explained from "../kit/Explained.svelte";
  import Problem from "../kit/Problem.svelte";
  import { plain } from "../kit/words";
  import { result } from "../routines/words";

  const { need, id }: { need: Need; id: RoutineId } = $props();
  const city = getCity();
  const routines = city.live((ask) => ask("routine.list", {}));
  const dismissing = new Attempt();

  const routine = $derived(routines.value?.find((it) => it.id === id));
  const kind = $derived(/\/(\w+):/.exec(need.id)?.[1]);
  const href = $derived.by(() => {
    if (routine?.kind === "register") return city.href("registers", id);
    const ended = kind === "result" && routine?.result && result(city, routine, routine.result);
    return (ended && ended.href) || city.href("routines", id);
  });
  const dismiss = () =>
    dismissing.run(() => city.call("routine.dismiss", { routineId: id, dates: kind === "dates" }));
</script>

{#if kind === "proposal"}
  <Proposal {id} />
{:else}
  <div class="card row">
    <div class="stack tight grow">
      <h3>{need.title}</h3>
      {#if kind === "routine" && routine?.problem}<Explained what={routine.problem} />{:else}<p
          class="typed"
        >
          {plain(need.detail)}
        </p>{/if}
      <Problem error={dismissing.error} />
    </div>
    {#if kind === "result" || kind === "dates"}
      <button class="button quiet" onclick={dismiss}>Dismiss</button>
    {/if}
    {#if routine}
      <a class="button" {href} onclick={() => kind === "result" && dismiss()}>Open</a>
    {/if}
  </div>
{/if}
