<script lang="ts">
  import { untrack } from "svelte";
  import type { Lesson } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { Draft } from "../kit/draft.svelte";
  import Field from "../kit/Field.svelte";
  import SaveBar from "../kit/SaveBar.svelte";
  import TagsField from "../routing/TagsField.svelte";

  const { lesson, ondone }: { lesson?: Lesson; ondone: () => void } = $props();
  const city = getCity();
  const saving = new Attempt();

  const IMPACTS = ["Hardly", "A little", "Somewhat", "A lot", "Most of all"];
  const NUDGES = new Map([
    [-0.15, "Much less likely"],
    [-0.05, "Less likely"],
    [0, "No change"],
    [0.05, "More likely"],
    [0.15, "Much more likely"],
  ]);

  const before = untrack(() => lesson);
  const draft = new Draft(`${city.id}:lesson:${before?.id ?? ""}`, {
    text: before?.text ?? "",
    tags: before?.tags ?? [],
    impact: before?.impact ?? 3,
    effects: before?.effects ?? [],
  });

  const deltaOf = (agent: string) =>
    draft.value.effects.find((it) => it.agent === agent)?.delta ?? 0;

  function nudge(agent: string, delta: number) {
    const others = draft.value.effects.filter((it) => it.agent !== agent);
    draft.value.effects = delta === 0 ? others : [...others, { agent, delta, tags: [] }];
  }

  function save(event: SubmitEvent) {
    event.preventDefault();
    void saving.run(async () => {
      if (before) await city.call("lesson.edit", { lessonId: before.id, ...draft.value });
      else await city.call("lesson.file", draft.value);
      draft.clear();
      ondone();
    });
  }
</script>

<form class="stack loose" onsubmit={save}>
  <Field name="text" label="What to do next time, and why">
    {#snippet children(control)}
      <textarea {...control} required rows="4" bind:value={draft.value.text}></textarea>
    {/snippet}
  </Field>
  <TagsField hint="With none, every task is told it." bind:tags={draft.value.tags} />
  <Field
    name="impact"
    label="How much it matters"
    hint="When there are too many to tell, the least are left out."
  >
    {#snippet children(control)}
      <select {...control} bind:value={draft.value.impact}>
        {#each IMPACTS as words, rank (words)}<option value={rank + 1}>{words}</option>{/each}
      </select>
    {/snippet}
  </Field>
  {#if city.overview.agents.length > 0}
    <details open={!!before?.effects.length}>
      <summary>Who is chosen for such work</summary>
      <div class="stack">
        <div class="columns">
          {#each city.overview.agents as { slug, name } (slug)}
            {const delta = $derived(deltaOf(slug))}
            <Field label={name}>
              {#snippet children(control)}
                <select {...control} bind:value={() => delta, (to) => nudge(slug, to)}>
                  {#each NUDGES as [value, words] (value)}<option {value}>{words}</option>{/each}
                  {#if !NUDGES.has(delta)}<option value={delta}>By {delta}</option>{/if}
                </select>
              {/snippet}
            </Field>
          {/each}
        </div>
      </div>
    </details>
  {/if}
  <SaveBar {saving} label="Save the lesson" />
</form>
