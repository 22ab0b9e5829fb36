<!-- Why a task that nobody is working on does not move. -->
<script lang="ts">
  import type { Task } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import HandoffLink from "../handoffs/HandoffLink.svelte";
  import Problem from "../kit/Problem.svelte";
  import { Live, whenChanged } from "../live/live.svelte";

  const { task }: { task: Task } = $props();
  const city = getCity();

  const isBlocked = $derived(task.waiting?.hindrance === "handoff");
  const isUnwanted = $derived(
    task.routed && task.waiting?.step === "assign" && !task.waiting.hindrance,
  );

  const handoffs = city.live(async (ask) => (isBlocked ? ask("handoff.list", { open: true }) : []));
  const routing = new Live(async () =>
    isUnwanted ? city.call("routing.explain", { taskId: task.id, options: { except: [] } }) : null,
  );
  whenChanged(() => isBlocked, handoffs.refresh);
  whenChanged(() => [isUnwanted, task.updatedAt], routing.refresh);
</script>

{#if isUnwanted && routing.value?.recommendation === null}
  <p class="typed">{routing.value.explanation}</p>
{/if}
{#each handoffs.value?.filter(({ blocks }) => blocks === task.id) ?? [] as handoff (handoff.id)}
  <HandoffLink {handoff} />
{/each}
<Problem error={handoffs.error} retry={handoffs.refresh} />
<Problem error={routing.error} retry={routing.refresh} />
