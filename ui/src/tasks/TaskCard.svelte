<script lang="ts">
  import type { Task } from "../bus/protocol.generated";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import Pill from "../kit/Pill.svelte";
  import { moment } from "../kit/words";
  import { standing } from "./words";

  const { task }: { task: Task } = $props();
  const city = getCity();

  const notes = $derived(
    [
      task.waiting && task.stakes === "high" && "High stakes",
      task.waiting &&
        task.tries.length > 0 &&
        `Sent back ${task.tries.length === 1 ? "once" : `${task.tries.length} times`}`,
      task.waiting && task.deadline && `Due ${moment(task.deadline)}`,
      task.settlement?.quality && `Quality ${task.settlement.quality} of 5`,
    ].filter(Boolean),
  );
</script>

<a class={["card stack", { warn: task.waiting?.needsOwner }]} href={city.href("tasks", task.id)}>
  <h3 dir="auto">{task.title}</h3>
  {#if notes.length > 0}<p class="muted small">{notes.join(" · ")}</p>{/if}
  <div class="row wrap">
    {#if task.owner}
      <span class="row who">
        <Avatar actor={task.owner} size={20} />
        <span class="small clip">{city.nameOf(task.owner)}</span>
      </span>
    {/if}
    <Pill {...standing(task, city.overview)} />
  </div>
</a>

<style>
  a {
    gap: 7px;
    padding: 11px 12px;
  }

  h3 {
    display: -webkit-box;
    overflow: hidden;
    font-size: 13.5px;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }

  .row {
    justify-content: space-between;
    gap: 6px;
  }
</style>
