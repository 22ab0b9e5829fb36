<script lang="ts">
  import type { Slug, TaskChanges, TaskId } from "../bus/protocol.generated";
  import UndoCard from "../changes/UndoCard.svelte";
  import { heading } from "../changes/words";
  import { getCity } from "../city/city";
  import { counted } from "../kit/words";

  type Props = { taskId: TaskId; agent?: Slug; changes: TaskChanges; onstale: () => void };
  const { taskId, agent, changes, onstale }: Props = $props();
  const city = getCity();

  const FEW = 12;
  const { documents, moreDocuments, removedDocuments } = $derived(changes);
  const own = $derived(documents.filter(({ by }) => by !== "other"));
  const counts = $derived({
    // The work of others comes last, so only if there is none can the rest be the agent's.
    files: own.length + (own.length === documents.length ? moreDocuments : 0),
    undone: own.filter(({ undo }) => undo === "undone").length,
    unsure: own.filter(({ by }) => by === "unsure").length,
  });

  let all = $state(false);

  // What has gone wrong is never hidden behind "Show more".
  const shown = $derived(documents.filter(({ note }, at) => all || at < FEW || note));
</script>

<UndoCard
  {agent}
  label="Changes in your folders"
  heading="{heading(counts.files, removedDocuments)} in your folders"
  {counts}
  {shown}
  action="Undo the task's changes"
  send={(way, choice) => city.call(`worktree.${way}`, { taskId, ...choice })}
  compare={(file) => city.call("worktree.compare", { taskId, ...file })}
  {onstale}
>
  {#if shown.length < documents.length}
    <button class="button small quiet" onclick={() => (all = true)}>
      Show more ({documents.length + moreDocuments - shown.length})
    </button>
  {:else if moreDocuments > 0}
    <p class="muted small">And {counted(moreDocuments, "more file")}, too many to list.</p>
  {/if}
</UndoCard>
