<script lang="ts">
  import { untrack } from "svelte";
  import type { MemoryItem } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Field from "../kit/Field.svelte";
  import Problem from "../kit/Problem.svelte";

  const MAX_CHARS = 300;

  const { memory, ondone }: { memory?: MemoryItem; ondone: () => void } = $props();
  const city = getCity();

  let text = $state(untrack(() => memory?.text ?? ""));
  let agent = $state(untrack(() => memory?.agent ?? ""));
  const saving = new Attempt();

  function save(event: SubmitEvent) {
    event.preventDefault();
    const input = { text, agent: agent || null, everyone: !agent };
    void saving.run(async () => {
      if (memory) await city.call("memory.edit", { memoryId: memory.id, ...input });
      else await city.call("memory.keep", input);
      ondone();
    });
  }
</script>

<form class="stack" onsubmit={save}>
  <Field name="text" label="What to remember">
    {#snippet children(control)}<textarea
        {...control}
        bind:value={text}
        rows="3"
        maxlength={MAX_CHARS}
        dir="auto"
        required></textarea>{/snippet}
  </Field>
  <Field label="For whom">
    {#snippet children(control)}<select {...control} bind:value={agent}>
        <option value="">The whole city</option>
        {#each city.others as { slug, name } (slug)}<option value={slug}>{name}</option>{/each}
      </select>{/snippet}
  </Field>
  <Problem error={saving.error} />
  <div class="row">
    <button class="button primary" disabled={saving.busy || !text.trim()}>Save</button>
    <button type="button" class="button" onclick={ondone}>Cancel</button>
  </div>
</form>
