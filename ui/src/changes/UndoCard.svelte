<script lang="ts">
  import FilePen from "@lucide/svelte/icons/file-pen";
  import Undo2 from "@lucide/svelte/icons/undo-2";
  import type { Snippet } from "svelte";
  import type { ChangedFile, FileDiff, Slug, UndoReport } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import Modal from "../kit/Modal.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { listed } from "../kit/words";
  import Diff from "./Diff.svelte";
  import FileRow from "./FileRow.svelte";
  import { result } from "./words";

  type Props = {
    label: string;
    heading: string;
    /** How many files changed, of which `shown` are listed. */
    count: number;
    shown: ChangedFile[];
    undone: boolean;
    /** The words of the button that undoes everything, while something can be. */
    action?: string;
    /** Who else worked in those folders meanwhile. */
    alongside: Slug[];
    undo: (path?: string) => Promise<UndoReport>;
    compare: (path: string) => Promise<FileDiff>;
    onundone: () => void;
    /** What stands above the list, and below it. */
    notes?: Snippet;
    children: Snippet;
  };
  const { label, heading, count, shown, undone, action, alongside, ...rest }: Props = $props();
  const city = getCity();
  const undoing = new Attempt();

  let told = $state("");
  let viewed = $state<string>();
  let status = $state<HTMLElement>();

  const others = $derived([...new Set(alongside.map((agent) => city.nameOf(agent)))]);

  const undo = (path?: string) =>
    undoing.run(async () => {
      told = "";
      told = result(await rest.undo(path));
      // The button that was pressed is about to go.
      status?.focus({ preventScroll: true });
      rest.onundone();
    });
</script>

<section class="card stack" aria-label={label} aria-busy={undoing.busy}>
  <div class="row">
    <FilePen size={18} color="var(--muted)" />
    <h3 class="grow">{heading}</h3>
    {#if undone}
      <Pill text="Undone" tone="good" />
    {:else if action}
      <button
        {@attach meant}
        class="button small"
        aria-disabled={undoing.busy}
        onclick={() => undo()}
      >
        <Undo2 size={14} />
        {undoing.busy ? "Undoing…" : action}
      </button>
    {/if}
  </div>

  {#if others.length > 0}
    <p class="muted small">
      {listed(others)} worked in the same folder at the same time, so some of these changes may be theirs.
      Undo takes those back too.
    </p>
  {/if}
  {@render rest.notes?.()}
  {#if shown.length > 0}
    <ul class="plain">
      {#each shown as file, at (at)}
        <FileRow
          {file}
          onview={() => (viewed = file.path)}
          onundo={count > 1 || file.undo !== "possible" ? () => undo(file.path) : undefined}
        />
      {/each}
    </ul>
  {/if}
  {@render rest.children()}

  <Problem error={undoing.error} />
  <p bind:this={status} class={["small", { unseen: !told }]} tabindex="-1" aria-live="polite">
    {told}
  </p>
</section>

<Modal bind:open={() => viewed !== undefined, () => (viewed = undefined)} title={viewed ?? ""} wide>
  {#if viewed !== undefined}
    <Diff read={() => rest.compare(viewed ?? "")} />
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
