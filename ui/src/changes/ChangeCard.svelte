<script lang="ts">
  import type { ChangeId, ChangedFiles } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Problem from "../kit/Problem.svelte";
  import { counted } from "../kit/words";
  import type { Live } from "../live/live.svelte";
  import UndoCard from "./UndoCard.svelte";

  const FEW = 6;
  const MORE = 100;

  const { changeId, files: count }: { changeId: ChangeId; files: number } = $props();
  const city = getCity();

  let wanted = $state(FEW);

  async function read(): Promise<ChangedFiles> {
    const { change, files } = await city.call("changes.show", { changeId });
    while (files.length < Math.min(wanted, change.files)) {
      const page = await city.call("changes.show", { changeId, skip: files.length });
      files.push(...page.files);
    }
    return { change, files };
  }

  const live: Live<ChangedFiles> = city.live(read, (event) => {
    if (event.type === "committeeChanged") return !live.value;
    const body = event.type === "entry" ? event.entry.body : undefined;
    return body?.type === "changed" && body.changeId === changeId;
  });

  const change = $derived(live.value?.change);
  const files = $derived(live.value?.files ?? []);
  const heading = $derived(`Changed ${counted(count, "file")}`);
  const isQuiet = $derived(live.error?.code === "not_found" || live.error?.code === "sealed");
  const canUndo = $derived(
    change && (files.length < count || files.some(({ undo }) => undo === "possible")),
  );

  // What has gone wrong is never hidden behind "Show more".
  const shown = $derived(
    files.filter(({ undo, note }, at) => at < wanted || (note && undo !== "impossible")),
  );

  function showMore() {
    wanted += MORE;
    live.refresh();
  }
</script>

<UndoCard
  label={heading}
  {heading}
  {count}
  shown={isQuiet ? [] : shown}
  undone={change?.undone === count}
  action={canUndo ? (count === 1 ? "Undo" : "Undo all") : undefined}
  alongside={change?.alongside.map(({ agent }) => agent) ?? []}
  undo={(path) => city.call("changes.undo", { changeId, path })}
  compare={(path) => city.call("changes.diff", { changeId, path })}
  onundone={live.refresh}
>
  {#snippet notes()}
    {#if change?.cutShort}
      <p class="muted small">
        City Hall was cut off during this turn, so edits made afterwards may be listed too. Undo
        keeps those.
      </p>
    {/if}
    {#if change?.complete === false}
      <p class="muted small">It added more files than can be listed. Undo leaves the rest.</p>
    {/if}
  {/snippet}

  {#if isQuiet}
    <p class="muted small">
      {live.error?.message}
      {#if live.error?.code === "sealed"}{live.error.hint}{/if}
    </p>
  {:else}
    {#if change && shown.length < count}
      <button class="button small quiet" onclick={showMore}>
        Show more ({count - shown.length})
      </button>
    {/if}
    <Problem error={live.error} retry={live.refresh} />
  {/if}
</UndoCard>
