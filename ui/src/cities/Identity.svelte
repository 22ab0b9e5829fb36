<script lang="ts">
  import { getCity } from "../city/city";
  import { generalFirst } from "../city/domains";
  import { Attempt } from "../kit/attempt.svelte";
  import { Draft } from "../kit/draft.svelte";
  import Field from "../kit/Field.svelte";
  import Problem from "../kit/Problem.svelte";

  const city = getCity();
  const draft = new Draft<{ name?: string; domain?: string }>(`${city.id}:identity`, {});
  const saving = new Attempt();

  const now = $derived(city.overview.city);
  const { name, domain } = $derived({ ...now, ...draft.value });
  const changed = $derived(name.trim() !== now.name || domain !== now.domain);
  const domains = $derived(generalFirst(city.catalogue.domains));

  function save(event: SubmitEvent) {
    event.preventDefault();
    void saving.run(async () => {
      if (name.trim() !== now.name) await city.call("cities.rename", { name });
      if (domain !== now.domain) await city.call("seat.set", { domain });
      draft.clear();
    });
  }
</script>

<form class="card stack" aria-label="Name and line of work" onsubmit={save}>
  <h2>Name and line of work</h2>
  <fieldset class="columns" disabled={!now.writable}>
    <Field name="name" label="Name">
      {#snippet children(control)}
        <input
          {...control}
          required
          autocomplete="off"
          bind:value={() => name, (typed) => (draft.value.name = typed)}
        />
      {/snippet}
    </Field>
    <Field label="Line of work" hint={domains.find(({ id }) => id === domain)?.summary}>
      {#snippet children(control)}
        <select {...control} bind:value={() => domain, (chosen) => (draft.value.domain = chosen)}>
          {#each domains as { id, name } (id)}<option value={id}>{name}</option>{/each}
        </select>
      {/snippet}
    </Field>
  </fieldset>
  <Problem error={saving.error} />
  <div class="row">
    <button class="button primary" disabled={!changed || saving.busy}>Save</button>
    <p class="muted small">Agents keep their roles and folders.</p>
  </div>
</form>
