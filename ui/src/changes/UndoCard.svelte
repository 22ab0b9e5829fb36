<script lang="ts">
  import FilePen from "@lucide/svelte/icons/file-pen";
  import Redo2 from "@lucide/svelte/icons/redo-2";
  import Undo2 from "@lucide/svelte/icons/undo-2";
  import type { Snippet } from "svelte";
  import { SvelteSet } from "svelte/reactivity";
  import type { Change, ChangedFile, FileDiff, Slug, UndoReport } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { shownPath } from "../city/paths";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import Modal from "../kit/Modal.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import Diff from "./Diff.svelte";
  import FileRow from "./FileRow.svelte";
  import { result } from "./words";

  type Choice = { rows?: number[]; also?: number[] };
  type Props = {
    /** In whose folders the files are. */
    agent?: Slug;
    label: string;
    heading: string;
    /** The agent's own files: how many there are, are undone and are not surely its work. */
    counts: Pick<Change, "files" | "undone" | "unsure">;
    /** Some of those, and some that others changed meanwhile. */
    shown: ChangedFile[];
    /** The words of the button that undoes everything. */
    action: string;
    send: (way: "undo" | "redo", choice: Choice) => Promise<UndoReport>;
    compare: (file: { path: string; row: number }) => Promise<FileDiff>;
    onstale: () => void;
    /** What stands above the agent's files, below them, and below those of others. */
    notes?: Snippet;
    children: Snippet;
    last?: Snippet;
  };
  const { agent, label, heading, counts, shown, action, ...rest }: Props = $props();
  const city = getCity();
  const sending = new Attempt();
  const ticked = new SvelteSet<number>();

  let told = $state("");
  let viewed = $state<ChangedFile>();
  let status = $state<HTMLElement>();

  const own = $derived(shown.filter(({ by }) => by !== "other"));
  const others = $derived(shown.filter(({ by }) => by === "other"));
  const isUndone = $derived(counts.files > 0 && counts.undone === counts.files);
  const canUndo = $derived(
    !isUndone &&
      (own.some(({ undo }) => undo === "possible") ||
        (own.length > 0 && own.length < counts.files)),
  );
  const canRedo = $derived(shown.some(({ undo }) => undo === "undone") || counts.undone > 0);
  const words = $derived.by(() => {
    if (ticked.size === 0) return action;
    return canUndo ? `${action}, and ${ticked.size} ticked` : `Undo ${ticked.size} ticked`;
  });

  const send = (way: "undo" | "redo", choice: Choice) =>
    sending.run(async () => {
      told = "";
      told = result(await rest.send(way, choice), way);
      ticked.clear();
      // The button that was pressed is about to go.
      status?.focus({ preventScroll: true });
      rest.onstale();
    });

  const tick = (row: number) => ({
    ticked: ticked.has(row),
    set: (on: boolean) => void (on ? ticked.add(row) : ticked.delete(row)),
  });
</script>

<section class="card stack" aria-label={label} aria-busy={sending.busy}>
  <div class="row wrap">
    <FilePen size={18} color="var(--muted)" />
    <h3 class="grow">{heading}</h3>
    {#if isUndone}<Pill text="Undone" tone="good" />{/if}
    {#if canUndo || ticked.size > 0}
      <button
        {@attach meant}
        class="button small"
        aria-disabled={sending.busy}
        onclick={() => send("undo", canUndo ? { also: [...ticked] } : { rows: [...ticked] })}
      >
        <Undo2 size={14} />
        {words}
      </button>
    {:else if canRedo}
      <button
        {@attach meant}
        class="button small"
        aria-disabled={sending.busy}
        onclick={() => send("redo", {})}
      >
        <Redo2 size={14} /> Put it back
      </button>
    {/if}
  </div>

  {#if counts.unsure > 0 && !isUndone}
    <p class="muted small">
      City Hall cannot be sure who changed {counts.unsure === 1
        ? "the file"
        : `the ${counts.unsure} files`} marked “Not sure”. Undo takes {counts.unsure === 1
        ? "it"
        : "them"} back too, and you can put back whatever it takes.
    </p>
  {/if}
  {@render rest.notes?.()}
  {#if own.length > 0}
    <ul class="plain">
      {#each own as file (file.row)}
        {const rows = $derived([file.row])}
        {const isAlone = $derived(counts.files === 1)}
        <FileRow
          {agent}
          {file}
          onview={() => (viewed = file)}
          onundo={isAlone && file.undo === "possible" ? undefined : () => send("undo", { rows })}
          onredo={isAlone ? undefined : () => send("redo", { rows })}
        />
      {/each}
    </ul>
  {/if}
  {@render rest.children()}

  {#if others.length > 0}
    <div class="stack tight apart">
      <h4 class="small">Changed meanwhile by you or someone else</h4>
      <p class="muted small">Undo leaves these, unless you tick them.</p>
    </div>
    <ul class="plain">
      {#each others as file (file.row)}
        <FileRow
          {agent}
          {file}
          tick={tick(file.row)}
          onview={() => (viewed = file)}
          onredo={() => send("redo", { rows: [file.row] })}
        />
      {/each}
    </ul>
    {@render rest.last?.()}
  {/if}

  <Problem error={sending.error} />
  <p
    bind:this={status}
    class={["small", { unseen: !told && !sending.busy }]}
    tabindex="-1"
    aria-live="polite"
  >
    {sending.busy ? "Putting files in their places…" : told}
  </p>
</section>

<Modal
  bind:open={() => viewed !== undefined, () => (viewed = undefined)}
  title={shownPath(city, viewed?.path ?? "", agent)}
  wide
>
  {#if viewed}
    {const { path, row } = $derived(viewed)}
    <Diff read={() => rest.compare({ path, row })} />
  {/if}
</Modal>

<style>
  section {
    position: relative;
    gap: 8px;
  }

  .apart {
    margin-top: 6px;
  }

  h4 {
    margin: 0;
    font-weight: 600;
  }

  [tabindex] {
    outline: none;
  }
</style>
