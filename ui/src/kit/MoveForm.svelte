<script lang="ts">
  import { untrack } from "svelte";
  import { Attempt } from "./attempt.svelte";
  import Choices from "./Choices.svelte";
  import { Draft } from "./draft.svelte";
  import Field from "./Field.svelte";
  import Problem from "./Problem.svelte";
  import { Answers, blankValues, type Move, type Question } from "./form";
  import { meant } from "./meant";

  const { move, onclose }: { move: Move; onclose?: () => void } = $props();

  const draft = untrack(() => new Draft(move.key, move.blank ?? blankValues(move.questions)));
  const sending = new Attempt();
  const isResumed = draft.started;
  const answers = $derived(new Answers(draft.value));

  function toggle(name: string, item: string): string[] {
    const items = answers.list(name);
    return items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
  }

  function leave() {
    if (move.edits) draft.clear();
    onclose?.();
  }

  function send(event: SubmitEvent) {
    event.preventDefault();
    void sending.run(async () => {
      await move.send(answers);
      draft.clear();
      onclose?.();
    });
  }
</script>

{#snippet ask(question: Question)}
  {const { name, label, optional } = $derived(question)}
  {#if question.kind === "one" || question.kind === "many"}
    {const many = $derived(question.kind === "many")}
    <Choices
      legend={label}
      field={name}
      {optional}
      options={question.options(answers)}
      chosen={many ? answers.list(name) : answers.text(name)}
      onchoose={(value) => (draft.value[name] = many ? toggle(name, value) : value)}
    />
  {:else}
    {const hint = $derived(question.kind === "lines" ? "One on each line." : undefined)}
    <Field {label} {name} {optional} hint={question.hint ?? hint}>
      {#snippet children(tied)}
        {const control = $derived({ ...tied, name, required: !optional })}
        {#if question.kind === "menu"}
          <select {...control} bind:value={draft.value[name]}>
            <option value="" disabled>Choose…</option>
            {#each question.options(answers) as { value, label } (value)}
              <option {value}>{label}</option>
            {/each}
          </select>
        {:else if question.kind === "line"}
          <input {...control} autocomplete="off" bind:value={draft.value[name]} />
        {:else if question.kind === "day"}
          <input
            {...control}
            type="date"
            class={{ blank: !draft.value[name] }}
            bind:value={draft.value[name]}
          />
        {:else}
          <textarea {...control} rows="2" bind:value={draft.value[name]}></textarea>
        {/if}
      {/snippet}
    </Field>
    {#if question.kind === "lines" && question.suggestions?.length}
      <details>
        <summary class="small">Pick from the record</summary>
        {#each question.suggestions as item (item)}
          <label class="row small">
            <input
              type="checkbox"
              checked={answers.list(name).includes(item)}
              onchange={() => (draft.value[name] = toggle(name, item).join("\n"))}
            />
            <span class="grow">{item}</span>
          </label>
        {/each}
      </details>
    {/if}
  {/if}
{/snippet}

<form aria-label={move.label} onsubmit={send}>
  {#each move.questions as question (question.name)}
    {const { kind, optional } = $derived(question)}
    <div class={["stack tight", { half: kind === "menu" || (optional && kind !== "many") }]}>
      {@render ask(question)}
    </div>
  {/each}
  <div class="stack dialog-foot">
    {#if move.edits && isResumed && draft.started}
      <div class="card warn row small" role="status">
        <p class="grow">This has changes from before that you did not save.</p>
        <button type="button" class="button small" onclick={() => draft.clear()}>Drop them</button>
      </div>
    {/if}
    <Problem error={sending.error} />
    <div class="row">
      <button {@attach meant} class="button {move.tone ?? 'primary'}" disabled={sending.busy}>
        {move.label}
      </button>
      {#if onclose}<button type="button" class="button quiet" onclick={leave}>
          Not now
        </button>{/if}
    </div>
  </div>
</form>

<style>
  form {
    display: flex;
    flex-wrap: wrap;
    gap: 16px;
  }

  form > div {
    flex: 1 1 100%;
  }

  form > .half {
    flex-basis: 240px;
  }

  summary {
    color: var(--accent);
  }

  label {
    padding-top: 6px;
  }
</style>
