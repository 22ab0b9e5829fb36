<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import X from "@lucide/svelte/icons/x";
  import { tick, untrack } from "svelte";
  import type { RegisterColumn, Routine } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { Draft } from "../kit/draft.svelte";
  import Field from "../kit/Field.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { firstWatched, give } from "../routines/folder";
  import FolderField from "../routines/FolderField.svelte";
  import { HOLDS } from "./words";

  const { routine, onclose }: { routine?: Routine; onclose: () => void } = $props();
  const city = getCity();
  const was = untrack(() => routine);
  const saving = new Attempt();

  const USUAL: RegisterColumn[] = [
    { name: "Supplier", holds: "words" },
    { name: "Date", holds: "date" },
    { name: "Amount", holds: "amount" },
    { name: "Due date", holds: "deadline" },
  ];
  const draft = new Draft(`${city.id}:register:${was?.id ?? "new"}`, {
    name: was?.text ?? "",
    columns: structuredClone(was?.columns ?? USUAL),
  });
  const { columns } = $derived(draft.value);
  let watched = $state.raw(firstWatched(city, was));
  let list = $state<HTMLElement>();

  /** The keyboard goes on from the last column's name. */
  async function change(act: () => unknown) {
    act();
    await tick();
    list?.querySelector<HTMLElement>("li:last-child input")?.focus();
  }

  function leave() {
    if (was) draft.clear();
    onclose();
  }

  async function save() {
    await give(city, watched);
    const { id } = await city.call("routine.set", {
      routineId: was?.id,
      plan: {
        kind: "register",
        every: "file",
        at: "",
        done: [],
        tags: [],
        text: draft.value.name,
        agents: [watched.agent],
        folder: watched.folder,
        columns: $state.snapshot(columns),
      },
    });
    draft.clear();
    onclose();
    city.go("registers", id);
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void saving.run(save);
  }
</script>

<form class="stack loose" aria-label="The register" onsubmit={submit}>
  <Field name="text" label="Name">
    {#snippet children(control)}
      <input
        {...control}
        required
        pattern=".*\S.*"
        maxlength="80"
        autocomplete="off"
        placeholder="Invoices, Contracts, Applications…"
        bind:value={draft.value.name}
      />
    {/snippet}
  </Field>
  <FolderField bind:watched />
  <fieldset>
    <legend class="label">What you want to know of each file</legend>
    <ul class="plain stack" bind:this={list}>
      {#each columns as column, index (column)}
        <li class="row">
          <input
            class="input"
            aria-label="Column {index + 1}"
            required
            pattern=".*\S.*"
            maxlength="80"
            autocomplete="off"
            bind:value={column.name}
          />
          <select
            class="input"
            aria-label="What column {index + 1} holds"
            bind:value={column.holds}
          >
            {#each HOLDS as { value, label } (value)}<option {value}>{label}</option>{/each}
          </select>
          <button
            type="button"
            class="button quiet"
            aria-label="Remove column {index + 1}"
            disabled={columns.length === 1}
            onclick={() => change(() => columns.splice(index, 1))}
          >
            <X size={16} />
          </button>
        </li>
      {/each}
    </ul>
    <button
      type="button"
      class="button small more"
      onclick={() => change(() => columns.push({ name: "", holds: "words" }))}
    >
      <Plus size={15} /> Add a column
    </button>
  </fieldset>
  <Problem error={saving.error} />
  <div class="row">
    <button {@attach meant} class="button primary" disabled={saving.busy}>
      {was ? "Save" : "Start the register"}
    </button>
    <button type="button" class="button quiet" onclick={leave}>Not now</button>
    <p class="muted small grow">
      {was ? "A new column has every file read again." : "Reading counts against the budget."}
    </p>
  </div>
</form>

<style>
  ul.stack {
    gap: 6px;
  }

  .more {
    margin-top: 8px;
  }

  p {
    text-align: end;
  }
</style>
