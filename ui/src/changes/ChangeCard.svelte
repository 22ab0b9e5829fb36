<script lang="ts">
  import FilePen from "@lucide/svelte/icons/file-pen";
  import Undo2 from "@lucide/svelte/icons/undo-2";
  import type { Live } from "../bus/live.svelte";
  import type { ChangeId, ChangedFiles } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Modal from "../kit/Modal.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { counted, listed } from "../kit/words";
  import Diff from "./Diff.svelte";
  import FileRow from "./FileRow.svelte";
  import { result } from "./words";

  const FEW = 6;
  const MORE = 100;

  const { changeId, files: count }: { changeId: ChangeId; files: number } = $props();
  const city = getCity();
  const undoing = new Attempt();

  let wanted = $state(FEW);
  let told = $state("");
  let viewed = $state<string>();
  let status = $state<HTMLElement>();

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
  const others = $derived([...new Set(change?.alongside.map(({ agent }) => city.nameOf(agent)))]);
  const isQuiet = $derived(live.error?.code === "not_found" || live.error?.code === "sealed");

  // What has gone wrong is never hidden behind "Show more".
  const shown = $derived(
    files.filter(({ undo, note }, at) => at < wanted || (note && undo !== "impossible")),
  );

  const undo = (path?: string) =>
    undoing.run(async () => {
      told = "";
      told = result(await city.call("changes.undo", { changeId, path }));
      // The button that was pressed is about to go.
      status?.focus({ preventScroll: true });
      live.refresh();
    });

  function showMore() {
    wanted += MORE;
    live.refresh();
  }
</script>

<section class="card stack" aria-label={heading} aria-busy={undoing.busy}>
  <div class="row">
    <FilePen size={18} color="var(--muted)" />
    <h3 class="grow">{heading}</h3>
    {#if change?.undone === count}
      <Pill text="Undone" tone="good" />
    {:else if change && (files.length < count || files.some(({ undo }) => undo === "possible"))}
      <button class="button small" aria-disabled={undoing.busy} onclick={() => undo()}>
        <Undo2 size={14} />
        {undoing.busy ? "Undoing…" : count === 1 ? "Undo" : "Undo all"}
      </button>
    {/if}
  </div>

  {#if others.length > 0}
    <p class="muted small">
      {listed(others)} worked in the same folder at the same time, so some of these changes may be theirs.
      Undo takes those back too.
    </p>
  {/if}
  {#if change?.cutShort}
    <p class="muted small">
      City Hall was cut off during this turn, so edits made afterwards may be listed too. Undo keeps
      those.
    </p>
  {/if}
  {#if change?.complete === false}
    <p class="muted small">It added more files than can be listed. Undo leaves the rest.</p>
  {/if}

  {#if isQuiet}
    <p class="muted small">
      {live.error?.message}
      {#if live.error?.code === "sealed"}{live.error.hint}{/if}
    </p>
  {:else if change}
    <ul class="plain">
      {#each shown as file, at (at)}
        <FileRow
          {file}
          onview={() => (viewed = file.path)}
          onundo={count > 1 || file.undo !== "possible" ? () => undo(file.path) : undefined}
        />
      {/each}
    </ul>
    {#if shown.length < count}
      <button class="button small quiet" onclick={showMore}>
        Show more ({count - shown.length})
      </button>
    {/if}
  {/if}

  <Problem error={isQuiet ? undefined : live.error} retry={live.refresh} />
  <Problem error={undoing.error} />
  <p bind:this={status} class={["small", { unseen: !told }]} tabindex="-1" aria-live="polite">
    {told}
  </p>
</section>

<Modal bind:open={() => viewed !== undefined, () => (viewed = undefined)} title={viewed ?? ""} wide>
  {#if viewed !== undefined}
    <Diff read={() => city.call("changes.diff", { changeId, path: viewed ?? "" })} />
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
