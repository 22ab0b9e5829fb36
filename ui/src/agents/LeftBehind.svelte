<!-- The work that would be without its agent, were that removed. -->
<script lang="ts">
  import type { Slug } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Problem from "../kit/Problem.svelte";

  const { agent }: { agent: Slug } = $props();
  const city = getCity();

  const work = city.live(async (ask) => {
    const [tasks, routines] = await Promise.all([
      ask("task.list", { finished: 0 }),
      ask("routine.list", {}),
    ]);
    const own = tasks.filter(({ owner, waiting }) => owner === agent || waiting?.actor === agent);
    return {
      "These tasks will wait for you to choose another agent": own.map(({ title }) => title),
      "These routines will stop, until you change them": routines
        .filter(({ agents }) => agents?.includes(agent))
        .map(({ text }) => text),
    };
  });
</script>

<Problem error={work.error} retry={work.refresh} />
{#each Object.entries(work.value ?? {}) as [heading, items] (heading)}
  {#if items.length > 0}
    <div class="card warn stack tight">
      <p class="label">{heading}</p>
      <ul class="plain">
        {#each items as item, index (index)}<li class="clip" dir="auto">{item}</li>{/each}
      </ul>
    </div>
  {/if}
{/each}
