<script lang="ts">
  import ListChecks from "@lucide/svelte/icons/list-checks";
  import CitedMarkdown from "../citations/CitedMarkdown.svelte";
  import { provideCitations } from "../citations/steps";
  import { getCity } from "../city/city";
  import Backlinks from "../handoffs/Backlinks.svelte";
  import Empty from "../kit/Empty.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import Steps from "../kit/Steps.svelte";
  import WhyThisAgent from "../routing/WhyThisAgent.svelte";
  import TaskChanges from "../worktrees/TaskChanges.svelte";
  import Criteria from "./Criteria.svelte";
  import NextStep from "./NextStep.svelte";
  import Particulars from "./Particulars.svelte";
  import Story from "./Story.svelte";
  import { criteriaOf, progress, standing } from "./words";

  const { id }: { id: string } = $props();
  const city = getCity();
  provideCitations(() => `task:${id}`);

  let changes = $state<TaskChanges>();
  const live = city.live((ask) => ask("task.show", { taskId: id }));
</script>

{#if live.error?.code === "not_found" || live.error?.code === "invalid_input"}
  <Empty
    icon={ListChecks}
    title="This task is not in the city"
    text="It may belong to another of your cities."
  >
    <a class="button primary" href={city.href("tasks")}>All tasks</a>
  </Empty>
{:else}
  <div class="scroll">
    <div class="page stack loose">
      <Problem error={live.error} retry={live.refresh} />
      {#if live.value}
        {const task = $derived(live.value)}
        {const checked = $derived(task.settlement?.criteria ?? [])}
        <header class="stack">
          <div class="row">
            <div class="grow">
              <a class="eyebrow" href={city.href("tasks")}>All tasks</a>
              <h1 dir="auto">{task.title}</h1>
            </div>
            <Pill {...standing(task, city.overview)} />
          </div>
          <Steps label="Progress" {...progress(task)} ended={!task.waiting} />
        </header>
        <NextStep {task} onchanges={() => changes?.show()} />
        <div class="sheet">
          <div class="stack">
            <section class="card stack" aria-label="What is wanted">
              <h2>What is wanted</h2>
              {#if task.goal}<CitedMarkdown text={task.goal} />{/if}
              <Criteria
                of={checked.length > 0
                  ? checked
                  : criteriaOf(task).map((criterion) => ({ criterion }))}
              />
            </section>
            <Story {task} />
            <TaskChanges {task} bind:this={changes} />
          </div>
          <div class="stack">
            <Particulars {task} />
            <WhyThisAgent {task} />
            <Backlinks target={task.id} />
          </div>
        </div>
      {/if}
    </div>
  </div>
{/if}

<style>
  .sheet {
    display: grid;
    grid-template-columns: 1fr 340px;
    gap: 12px 16px;
  }

  @media (width < 1150px) {
    .sheet {
      grid-template-columns: 1fr;
    }
  }
</style>
