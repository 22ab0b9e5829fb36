<script lang="ts">
  import { untrack } from "svelte";
  import type { Task } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Busy from "../kit/Busy.svelte";
  import Problem from "../kit/Problem.svelte";
  import { Live } from "../live/live.svelte";
  import AskForChanges from "./AskForChanges.svelte";
  import Branch from "./Branch.svelte";
  import Documents from "./Documents.svelte";
  import GuardrailRuns from "./GuardrailRuns.svelte";
  import Obstacle from "./Obstacle.svelte";
  import { JOBS } from "./words";

  const { task }: { task: Task } = $props();
  const city = getCity();

  const place = city.live((ask) => ask("worktree.get", { taskId: task.id }));
  const changes = new Live(() => city.call("worktree.changes", { taskId: task.id }));

  // Reading the changes runs git, so it is done only when they may be different.
  const moment = $derived(
    JSON.stringify([
      task.id,
      task.status,
      task.owner && city.agent(task.owner)?.presence,
      place.value?.worktrees.map(({ saved, fate, state }) => [saved?.commit, fate, state]),
    ]),
  );
  $effect(() => {
    if (moment) untrack(refresh);
  });

  const branches = $derived(
    (changes.value?.branches ?? []).flatMap((found) => {
      const worktree = place.value?.worktrees.find(({ name }) => name === found.name);
      return worktree ? [{ worktree, found }] : [];
    }),
  );
  const hasDocuments = $derived(!!changes.value?.documents.length);
  const isAllDiscarded = $derived(
    !hasDocuments &&
      branches.length > 0 &&
      branches.every(({ worktree }) => worktree.fate?.type === "discarded"),
  );
  const doing = $derived(place.value?.doing);
  const hitch = $derived(place.value?.hitch);
  const runs = $derived(place.value?.runs ?? []);
  const error = $derived(place.error ?? changes.error);
  const mayAsk = $derived(task.status === "settled" && !task.deliberationId);

  let section = $state<HTMLElement>();

  /** Brings them into view, and the keyboard with them. */
  export function show() {
    section?.scrollIntoView();
    section?.focus({ preventScroll: true });
  }

  function refresh() {
    place.refresh();
    changes.refresh();
  }
</script>

{#if branches.length > 0 || hasDocuments || doing || hitch || runs.length > 0 || error}
  <section class="stack" aria-label="Changes" tabindex="-1" bind:this={section}>
    <div class="row">
      <h2 class="eyebrow grow">Changes</h2>
      {#if mayAsk && !isAllDiscarded}<AskForChanges {task} />{/if}
    </div>
    {#if doing}<Busy text={JOBS[doing]} />{/if}
    {#if hitch && place.value}<Obstacle {hitch} place={place.value} />{/if}
    <Problem {error} retry={refresh} />
    {#each branches as { worktree, found } (worktree.name)}
      <Branch {task} {worktree} {found} {mayAsk} onstale={refresh} />
    {/each}
    {#if changes.value && hasDocuments}
      <Documents
        taskId={task.id}
        agent={task.owner ?? undefined}
        changes={changes.value}
        onstale={refresh}
      />
    {/if}
    {#if runs.length > 0}<GuardrailRuns {runs} />{/if}
  </section>
{/if}

<style>
  section {
    outline: none;
    scroll-margin-top: 16px;
  }
</style>
