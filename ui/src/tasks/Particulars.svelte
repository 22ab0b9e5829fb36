<script lang="ts">
  import type { Task } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { shownPath } from "../city/paths";
  import { hrefOfConversation } from "../conversation/address";
  import Pill from "../kit/Pill.svelte";
  import { capitalised, listed, moment } from "../kit/words";
  import { whenChanged } from "../live/live.svelte";
  import { standing } from "./words";

  const { task }: { task: Task } = $props();
  const city = getCity();

  const earlier = city.live((ask) =>
    Promise.all(task.dependsOn.map((taskId) => ask("task.show", { taskId }))),
  );
  whenChanged(() => task.dependsOn, earlier.refresh);

  const facts = $derived(
    [
      ["Given by", `${city.nameOf(task.openedBy)}, ${moment(task.openedAt)}`],
      ["Due", task.deadline && moment(task.deadline)],
      ["Stakes", capitalised(task.stakes)],
      ["Kind of work", listed(task.tags)],
      ["Cost limit", capitalised(task.costCeiling)],
      [
        "Folders",
        listed(task.mounts.map((name) => shownPath(city, name, task.owner ?? undefined))),
      ],
    ].filter(([, value]) => value),
  );
</script>

<dl class="card">
  {#if task.owner}
    <dt>Agent</dt>
    <dd>
      {#if city.agent(task.owner)}
        <a href={hrefOfConversation(city, task.owner, `task:${task.id}`)}>
          {city.nameOf(task.owner)}
        </a>
      {:else}
        {city.nameOf(task.owner)}
      {/if}
    </dd>
  {/if}
  {#each facts as [label, value] (label)}
    <dt>{label}</dt>
    <dd>{value}</dd>
  {/each}
  {#if task.motion}
    <dt>Carries out</dt>
    <dd><a href={city.href("motions", task.motion)}>What a debate settled on</a></dd>
  {/if}
  {#if task.handoff}
    <dt>Made from</dt>
    <dd><a href={city.href("handoffs", task.handoff)}>A handover</a></dd>
  {/if}
  {#each earlier.value?.filter(({ id }) => task.dependsOn.includes(id)) ?? [] as it (it.id)}
    <dt>Comes after</dt>
    <dd>
      <a href={city.href("tasks", it.id)}>{it.title}</a>
      <Pill {...standing(it, city.overview)} />
    </dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: max-content 1fr;
    gap: 6px 16px;
    font-size: 13px;
  }

  dt {
    color: var(--muted);
  }
</style>
