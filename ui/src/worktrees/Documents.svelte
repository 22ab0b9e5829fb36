<script lang="ts">
  import type { TaskChanges, TaskId } from "../bus/protocol.generated";
  import UndoCard from "../changes/UndoCard.svelte";
  import { getCity } from "../city/city";
  import { counted } from "../kit/words";

  type Props = { taskId: TaskId; changes: TaskChanges; onstale: () => void };
  const { taskId, changes, onstale }: Props = $props();
  const city = getCity();

  const FEW = 12;
  const { documents, moreDocuments, alongside } = $derived(changes);
  const count = $derived(documents.length + moreDocuments);
  const canUndo = $derived(documents.some(({ undo }) => undo === "possible") || moreDocuments > 0);

  let all = $state(false);

  // What has gone wrong is never hidden behind "Show more".
  const shown = $derived(documents.filter(({ note }, at) => all || at < FEW || note));
</script>

<UndoCard
  label="Changes in your folders"
  heading="{counted(count, 'file')} in your folders"
  {count}
  {shown}
  undone={documents.every(({ undo }) => undo === "undone") && moreDocuments === 0}
  action={canUndo ? "Undo the task's changes" : undefined}
  {alongside}
  undo={(path) => city.call("worktree.undo", { taskId, path })}
  compare={(path) => city.call("worktree.compare", { taskId, path })}
  onundone={onstale}
>
  {#if shown.length < documents.length}
    <button class="button small quiet" onclick={() => (all = true)}>
      Show more ({count - shown.length})
    </button>
  {:else if moreDocuments > 0}
    <p class="muted small">And {counted(moreDocuments, "more file")}, too many to list.</p>
  {/if}
</UndoCard>
