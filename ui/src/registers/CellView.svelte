<!-- One file of a register, at the place that a cell cites. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { CellState, Register } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Preview from "../documents/Preview.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Pill from "../kit/Pill.svelte";
  import { plainly } from "../kit/plainly";
  import Problem from "../kit/Problem.svelte";
  import { capitalised, type Badge } from "../kit/words";
  import { isDoubtful, typed } from "./words";

  type Props = { register: Register; file: string; column?: number };
  const { register, file, column: index = -1 }: Props = $props();
  const city = getCity();
  const id = $props.id();
  const saving = new Attempt();

  const STATE: Record<CellState, Badge> = {
    checked: { text: "Checked", tone: "good" },
    not_found: { text: "Not found", tone: "warn" },
    corrected: { text: "Corrected by you", tone: "accent" },
    blank: { text: "Not stated", tone: "plain" },
  };

  const { routine } = $derived(register);
  const agent = $derived(routine.agents?.[0] ?? "");
  const column = $derived(routine.columns?.[index]);
  const cell = $derived(register.rows.find((row) => row.file === file)?.cells[index]);
  const first = untrack(() => cell);
  const reference = untrack(() => (first?.place ? `${file}:${first.place}` : file));

  const standing = $derived(cell && column ? typed(cell, column.holds) : "");
  let value = $derived(standing);
  const isChanged = $derived(value.trim() !== standing);

  const correct = (value?: string) =>
    saving.run(() =>
      city.call("register.correct", {
        routineId: routine.id,
        file,
        column: column?.name ?? "",
        value,
      }),
    );

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void correct(value);
  }
</script>

{#if cell && column}
  <form class={["card stack", { warn: isDoubtful(cell) }]} onsubmit={submit}>
    <div class="row wrap">
      <label class="label" for={id}>{column.name}</label>
      <input
        {id}
        class="input"
        dir="auto"
        autocomplete="off"
        placeholder={column.holds === "date" || column.holds === "deadline" ? "2027-01-31" : ""}
        bind:value
      />
      {#if isChanged || isDoubtful(cell)}
        <button class="button primary" aria-busy={saving.busy}>
          {isChanged ? "Correct it" : "This is right"}
        </button>
      {/if}
      {#if !isChanged && cell.state === "corrected"}
        <button type="button" class="button" onclick={() => correct()}>Undo my correction</button>
      {/if}
      <span role="status"><Pill {...STATE[cell.state]} /></span>
    </div>
    <p class="muted small">
      {#if cell.state === "corrected" && isDoubtful(cell)}
        Since you corrected this, {city.nameOf(agent)} has read the file again, and now reads
        {cell.read ? `“${cell.read}”` : "nothing"}. Your correction stands until you undo it.
      {:else if cell.state === "corrected"}
        {city.nameOf(agent)} read {cell.read ? `“${cell.read}”` : "nothing"}. Your correction
        stands, also if the file is read again.
      {:else if cell.state === "blank"}
        {city.nameOf(agent)} found nothing for this in the file.
      {:else if cell.state === "checked"}
        The file says “{cell.quotation}”, at {cell.place}.
      {:else}
        {capitalised(plainly(cell.problem))}.
        {#if cell.quotation}{city.nameOf(agent)} quoted “{cell.quotation}”.{/if}
      {/if}
    </p>
    <Problem error={saving.error} />
  </form>
{/if}
<Preview {agent} {reference} quotation={first?.quotation || undefined} />

<style>
  form.stack {
    gap: 6px;
    padding: 10px 14px;
  }

  input {
    flex: 1 1 160px;
    width: auto;
  }
</style>
