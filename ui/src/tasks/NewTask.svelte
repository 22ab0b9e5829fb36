<script lang="ts">
  import type { CostClass, Stakes, Task } from "../bus/protocol.generated";
  import { folderName } from "../city/agents";
  import { getCity, OWNER } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Choices from "../kit/Choices.svelte";
  import { Draft } from "../kit/draft.svelte";
  import Field from "../kit/Field.svelte";
  import SaveBar from "../kit/SaveBar.svelte";
  import type { Option } from "../kit/words";
  import TagsField from "../routing/TagsField.svelte";
  import { COSTS } from "../routing/words";
  import { VERSION_HINT } from "../worktrees/words";
  import { STAKES } from "./words";

  /** `others` are the tasks that it could wait for. */
  const { others }: { others: Task[] } = $props();
  const city = getCity();

  const draft = new Draft(`${city.id}:new-task`, {
    title: "",
    goal: "",
    done: "",
    tags: [] as string[],
    stakes: "medium" as Stakes,
    agent: "",
    checker: "",
    deadline: "",
    costCeiling: "medium" as CostClass,
    base: "",
    mounts: [] as string[],
    dependsOn: [] as string[],
  });
  const sending = new Attempt();

  const agents = $derived(
    city.overview.agents.map(({ slug, name }) => ({ value: slug, label: name })),
  );
  const mounts = $derived(
    city.overview.agents.flatMap((agent) => agent.mounts.map((mount) => ({ agent, ...mount }))),
  );
  const folders = $derived(
    mounts
      .filter(({ name }, index) => mounts.findIndex((it) => it.name === name) === index)
      .map(({ agent, name }) => ({ value: name, label: folderName(agent, name) })),
  );
  const earlier = $derived(others.map(({ id, title }) => ({ value: id, label: title })));

  // A draft may name something that has since gone, and that could then not be unticked.
  const among = (options: Option[], chosen: string[]) =>
    chosen.filter((it) => options.some(({ value }) => value === it));

  function send(event: SubmitEvent) {
    event.preventDefault();
    const it = draft.value;
    void sending.run(async () => {
      const { id } = await city.call("task.open", {
        ...it,
        done: it.done.split("\n").filter((line) => line.trim()),
        agent: it.agent || null,
        checker: it.checker || null,
        deadline: it.deadline || null,
        base: it.base.trim() || null,
        mounts: among(folders, it.mounts),
        dependsOn: among(earlier, it.dependsOn),
      });
      draft.clear();
      city.go("tasks", id);
    });
  }
</script>

{#snippet menu(name: "agent" | "checker" | "costCeiling", label: string, options: Option[])}
  <Field {name} {label}>
    {#snippet children(control)}
      <select {...control} bind:value={draft.value[name]}>
        {#each options as { value, label } (value)}<option {value}>{label}</option>{/each}
      </select>
    {/snippet}
  </Field>
{/snippet}

{#snippet ticks(name: "mounts" | "dependsOn", legend: string, options: Option[])}
  {#if options.length > 0}
    <fieldset class="stack tight">
      <legend class="label">{legend}</legend>
      {#each options as { value, label } (value)}
        <label class="row">
          <input type="checkbox" {value} bind:group={draft.value[name]} />
          <span class="clip">{label}</span>
        </label>
      {/each}
    </fieldset>
  {/if}
{/snippet}

<form class="stack" aria-label="Give a task" onsubmit={send}>
  <Field name="title" label="What should be done?">
    {#snippet children(control)}
      <input {...control} required autocomplete="off" bind:value={draft.value.title} />
    {/snippet}
  </Field>
  <Field name="goal" label="What the agent needs to know" optional>
    {#snippet children(control)}
      <textarea {...control} rows="2" bind:value={draft.value.goal}></textarea>
    {/snippet}
  </Field>
  <Field
    name="done"
    label="How you will know it is done"
    hint="One on each line. Each is checked."
    optional
  >
    {#snippet children(control)}
      <textarea {...control} rows="2" bind:value={draft.value.done}></textarea>
    {/snippet}
  </Field>
  <TagsField bind:tags={draft.value.tags} />
  <Choices
    legend="How much is at stake?"
    options={STAKES}
    chosen={draft.value.stakes}
    onchoose={(stakes) => (draft.value.stakes = stakes)}
  />
  <details>
    <summary>Agent, deadline and more</summary>
    <div class="stack">
      <div class="pairs">
        {@render menu("agent", "Who does it", [{ value: "", label: "The best suited" }, ...agents])}
        {@render menu("checker", "Who checks it", [
          { value: "", label: "Another agent" },
          { value: OWNER, label: "You" },
          ...agents,
        ])}
        <Field name="deadline" label="Due by" optional>
          {#snippet children(control)}
            <input
              {...control}
              type="date"
              class={{ blank: !draft.value.deadline }}
              bind:value={draft.value.deadline}
            />
          {/snippet}
        </Field>
        {@render menu("costCeiling", "The most its agent may cost", COSTS)}
      </div>
      {#if mounts.some(({ kind }) => kind === "repository" || kind === "worktree")}
        <Field name="base" label="Version to start from" hint={VERSION_HINT} optional>
          {#snippet children(control)}<input {...control} bind:value={draft.value.base} />{/snippet}
        </Field>
      {/if}
      {@render ticks("mounts", "Folders that it needs", folders)}
      {@render ticks("dependsOn", "Tasks that must pass first", earlier)}
    </div>
  </details>
  <SaveBar saving={sending} label="Give the task" />
</form>

<style>
  .pairs {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 12px 16px;
  }
</style>
