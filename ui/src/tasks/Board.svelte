<script lang="ts">
  import ListChecks from "@lucide/svelte/icons/list-checks";
  import type { Task } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Wing from "../city/Wing.svelte";
  import Empty from "../kit/Empty.svelte";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";
  import NewTask from "./NewTask.svelte";
  import TaskCard from "./TaskCard.svelte";

  const COLUMNS = ["To do", "Under way", "Being checked", "Finished"] as const;
  const PAGE = 8;

  const city = getCity();
  let opening = $state(false);
  let finished = $state(PAGE);

  // One more than is shown tells whether there are more.
  const tasks = city.live((ask) => ask("task.list", { finished: finished + 1 }));

  function columnOf({ waiting }: Task): (typeof COLUMNS)[number] {
    if (!waiting) return "Finished";
    if (waiting.step === "assign" || waiting.hindrance?.endsWith("dependency")) return "To do";
    return waiting.step === "check" ? "Being checked" : "Under way";
  }

  const urgency = ({ waiting }: Task) => Number(waiting?.needsOwner ?? false);
  const sorted = $derived(
    tasks.value?.toSorted(
      (a, b) => urgency(b) - urgency(a) || b.updatedAt.localeCompare(a.updatedAt),
    ) ?? [],
  );

  function showMore() {
    finished *= 4;
    tasks.refresh();
  }
</script>

{#snippet give()}
  {#if city.overview.city.writable}
    <button class="button primary" onclick={() => (opening = true)}>Give a task</button>
  {/if}
{/snippet}

<Wing action={sorted.length > 0 ? give : undefined}>
  <Problem error={tasks.error} retry={tasks.refresh} />
  {#if tasks.value?.length === 0}
    <Empty
      icon={ListChecks}
      title="No tasks yet"
      text="Say what you want done, and how you will know that it is. The best-suited agent does it, and another checks it."
      children={give}
    />
  {:else if tasks.value}
    <div class="board">
      {#each COLUMNS as column (column)}
        {const all = $derived(sorted.filter((task) => columnOf(task) === column))}
        {const shown = $derived(column === "Finished" ? all.slice(0, finished) : all)}
        <section class="stack" aria-label={column}>
          <h2 class="eyebrow">{column}</h2>
          {#each shown as task (task.id)}
            <TaskCard {task} />
          {:else}
            <p class="muted small">Nothing just now.</p>
          {/each}
          {#if shown.length < all.length}
            <button class="button small" onclick={showMore}>Show earlier ones</button>
          {/if}
        </section>
      {/each}
    </div>
  {/if}
</Wing>

<Modal bind:open={opening} title="Give a task" wide>
  <NewTask others={sorted.filter(({ waiting }) => waiting)} />
</Modal>

<style>
  .board {
    display: grid;
    grid-template-columns: repeat(4, 1fr);
    gap: 12px;
  }

  @media (width < 1150px) {
    .board {
      grid-template-columns: repeat(2, 1fr);
    }
  }

  section {
    gap: 8px;
    padding: 10px;
    border-radius: var(--radius);
    background: var(--sunk);
  }

  h2,
  p {
    padding-inline: 4px;
  }
</style>
