<script lang="ts">
  import { Attempt } from "../kit/attempt.svelte";
  import Field from "../kit/Field.svelte";
  import Problem from "../kit/Problem.svelte";
  import { bus } from "../live/core.svelte";
  import { Live } from "../live/live.svelte";

  const settings = new Live(() => bus.call("settings.get", {}));
  const saving = new Attempt();

  let maxAwake = $derived(settings.value?.maxAwake);
  let saved = $state(false);

  function save(event: SubmitEvent) {
    event.preventDefault();
    void saving.run(async () => {
      settings.value = await bus.call("settings.set", { maxAwake });
      saved = true;
    });
  }
</script>

<form class="card stack" onsubmit={save} oninput={() => (saved = false)}>
  <Field
    label="Agents that work at once"
    hint="The others wait for a place. Each takes up to about 400 MB of memory. Your own conversation never waits."
  >
    {#snippet children(control)}
      <div class="row">
        <input {...control} type="number" required min="1" bind:value={maxAwake} />
        <button class="button">Save</button>
        <span class="muted small" aria-live="polite">{saved ? "Saved" : ""}</span>
      </div>
    {/snippet}
  </Field>
  <Problem error={saving.error ?? settings.error} />
</form>

<style>
  input {
    width: 90px;
  }
</style>
