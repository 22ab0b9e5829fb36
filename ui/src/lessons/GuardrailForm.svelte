<script lang="ts">
  import { untrack } from "svelte";
  import type { Guardrail } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { Draft } from "../kit/draft.svelte";
  import Field from "../kit/Field.svelte";
  import SaveBar from "../kit/SaveBar.svelte";
  import TagsField from "../routing/TagsField.svelte";

  const { guardrail, ondone }: { guardrail?: Guardrail; ondone: () => void } = $props();
  const city = getCity();
  const saving = new Attempt();

  const before = untrack(() => guardrail);
  const approved = before?.command ?? "";
  const draft = new Draft(`${city.id}:guardrail:${before?.id ?? ""}`, {
    text: before?.text ?? "",
    tags: before?.tags ?? [],
    command: approved,
  });

  function save(event: SubmitEvent) {
    event.preventDefault();
    // To send a command, even the same one, would dismiss one that waits for an answer.
    const command = draft.value.command.trim();
    const fields = { ...draft.value, command: command === approved ? null : command };
    void saving.run(async () => {
      if (before) await city.call("guardrail.edit", { guardrailId: before.id, ...fields });
      else await city.call("guardrail.add", fields);
      draft.clear();
      ondone();
    });
  }
</script>

<form class="stack loose" onsubmit={save}>
  <Field name="text" label="What must be true before a task is accepted">
    {#snippet children(control)}
      <textarea
        {...control}
        required
        rows="2"
        placeholder="Every figure names its source."
        bind:value={draft.value.text}></textarea>
    {/snippet}
  </Field>
  <TagsField hint="With none, every task must meet it." bind:tags={draft.value.tags} />
  <details open={approved !== ""}>
    <summary>Check it automatically</summary>
    <div class="stack">
      <Field
        name="command"
        label="Command"
        hint="It must pass when a task is handed in. It runs {city.whereCommandsRun}."
        optional
      >
        {#snippet children(control)}
          <input {...control} spellcheck="false" bind:value={draft.value.command} />
        {/snippet}
      </Field>
    </div>
  </details>
  <SaveBar {saving} label="Save the check" />
</form>
