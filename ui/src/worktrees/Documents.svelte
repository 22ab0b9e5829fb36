<script lang="ts">
  import FilePen from "@lucide/svelte/icons/file-pen";
  import Undo2 from "@lucide/svelte/icons/undo-2";
  import type { TaskChanges, TaskId } from "../bus/protocol.generated";
  import Diff from "../changes/Diff.svelte";
  import FileRow from "../changes/FileRow.svelte";
  import { result } from "../changes/words";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Modal from "../kit/Modal.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { counted, listed } from "../kit/words";

  type Props = { taskId: TaskId; changes: TaskChanges; onstale: () => void };
  const { taskId, changes, onstale }: Props = $props();
  const city = getCity();
  const undoing = new Attempt();

  const FEW = 12;
  const { documents, moreDocuments, alongside } = $derived(changes);
  const count = $derived(documents.length + moreDocuments);

  let all = $state(false);
  let told = $state("");
  let viewed = $state<string>();
  let status = $state<HTMLElement>();

  // What has gone wrong is never hidden behind "Show more".
  const shown = $derived(documents.filter(({ note }, at) => all || at < FEW || note));

  const undo = (path?: string) =>
    undoing.run(async () => {
      told = result(await city.call("worktree.undo", { taskId, path }));
      // The button that was pressed is about to go.
      status?.focus({ preventScroll: true });
      onstale();
    });
</script>

<section class="card stack" aria-label="Changes in your folders" aria-busy={undoing.busy}>
  <div class="row">
    <FilePen size={18} color="var(--muted)" />
    <h3 class="grow">{counted(count, "file")} in your folders</h3>
    {#if documents.every(({ undo }) => undo === "undone") && moreDocuments === 0}
      <Pill text="Undone" tone="good" />
    {:else if documents.some(({ undo }) => undo === "possible") || moreDocuments > 0}
      <button class="button small" aria-disabled={undoing.busy} onclick={() => undo()}>
        <Undo2 size={14} />
        {undoing.busy ? "Undoing…" : "Undo the task's changes"}
      </button>
    {/if}
  </div>
  {#if alongside.length > 0}
    <p class="muted small">
      {listed(alongside.map((agent) => city.nameOf(agent)))} worked in the same folder at the same time,
      so some of these changes may be theirs. Undo takes those back too.
    </p>
  {/if}
  <ul class="plain">
    {#each shown as file, at (at)}
      <FileRow
        {file}
        onview={() => (viewed = file.path)}
        onundo={count > 1 || file.undo !== "possible" ? () => undo(file.path) : undefined}
      />
    {/each}
  </ul>
  {#if shown.length < documents.length}
    <button class="button small quiet" onclick={() => (all = true)}>
      Show more ({count - shown.length})
    </button>
  {:else if moreDocuments > 0}
    <p class="muted small">And {counted(moreDocuments, "more file")}, too many to list.</p>
  {/if}
  <Problem error={undoing.error} />
  <p bind:this={status} class={["small", { unseen: !told }]} tabindex="-1" aria-live="polite">
    {told}
  </p>
</section>

<Modal bind:open={() => viewed !== undefined, () => (viewed = undefined)} title={viewed ?? ""} wide>
  {#if viewed !== undefined}
    <Diff read={() => city.call("worktree.compare", { taskId, path: viewed ?? "" })} />
  {/if}
</Modal>

<style>
  section {
    position: relative;
    gap: 8px;
  }

  [tabindex] {
    outline: none;
  }
</style>
