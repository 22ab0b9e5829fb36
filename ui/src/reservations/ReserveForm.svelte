<script lang="ts">
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { Draft } from "../kit/draft.svelte";
  import Field from "../kit/Field.svelte";
  import Problem from "../kit/Problem.svelte";
  import { fileName } from "../kit/words";

  const { ondone }: { ondone: () => void } = $props();
  const city = getCity();
  const saving = new Attempt();

  const SPANS = { "An hour": 60, "A day": 24 * 60, "A week": 7 * 24 * 60 };
  const mounts = city.everyone.flatMap((agent) => agent.mounts);
  const folders = [...new Set(mounts.map(({ target }) => target))];

  const nameOf = (target: string) =>
    folders.filter((it) => fileName(it) === fileName(target)).length > 1
      ? target
      : fileName(target);

  let folder = $state(folders[0]);
  const draft = new Draft(`${city.id}:reservation`, { within: "", note: "" });
  let ttlMinutes = $state(SPANS["A day"]);

  function save(event: SubmitEvent) {
    event.preventDefault();
    const { within, note } = draft.value;
    const paths = [`${folder}/${within}`];
    void saving.run(async () => {
      await city.call("reservation.add", { paths, note, ttlMinutes });
      draft.clear();
      ondone();
    });
  }
</script>

{#if folders.length === 0}
  <p>No agent has a folder yet, so there is nothing to reserve.</p>
{:else}
  <form class="stack loose" onsubmit={save}>
    <p class="muted">Agents are told with each task to leave it alone.</p>
    <div class="columns">
      <Field label="Folder">
        {#snippet children(control)}
          <select {...control} bind:value={folder}>
            {#each folders as target (target)}<option value={target}>
                {nameOf(target)}
              </option>{/each}
          </select>
        {/snippet}
      </Field>
      <Field name="ttlMinutes" label="For how long">
        {#snippet children(control)}
          <select {...control} bind:value={ttlMinutes}>
            {#each Object.entries(SPANS) as [label, value] (value)}<option {value}>
                {label}
              </option>{/each}
          </select>
        {/snippet}
      </Field>
    </div>
    <Field
      name="paths"
      label="A file or folder inside it"
      hint="Leave this empty for all of it."
      optional
    >
      {#snippet children(control)}<input {...control} bind:value={draft.value.within} />{/snippet}
    </Field>
    <Field name="note" label="What for" optional>
      {#snippet children(control)}<input {...control} bind:value={draft.value.note} />{/snippet}
    </Field>
    <Problem error={saving.error} />
    <button class="button primary" disabled={saving.busy}>Reserve</button>
  </form>
{/if}
