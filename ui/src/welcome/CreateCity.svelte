<script lang="ts">
  import RoleSelect from "../agents/RoleSelect.svelte";
  import RuntimeChoices from "../agents/RuntimeChoices.svelte";
  import { bus } from "../bus/core.svelte";
  import type { Catalogue } from "../bus/protocol.generated";
  import { BLANK_ROLE } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { Draft } from "../kit/draft.svelte";
  import Field from "../kit/Field.svelte";
  import Problem from "../kit/Problem.svelte";
  import { getMachine } from "../machine/machine.svelte";
  import { likeliest } from "../machine/words";
  import { go } from "../route";

  type Props = { catalogue: Catalogue; primary: boolean };
  const { catalogue, primary }: Props = $props();
  const machine = getMachine();

  const draft = new Draft("new-city", { name: "", domain: "", role: "", runtime: "" });
  const creating = new Attempt();

  const domain = $derived(
    catalogue.domains.find(({ id }) => id === draft.value.domain) ?? catalogue.domains[0],
  );
  const role = $derived(draft.value.role || (domain?.roles[0] ?? BLANK_ROLE));
  const runtime = $derived(draft.value.runtime || likeliest(machine.runtimes));

  function create(event: SubmitEvent) {
    event.preventDefault();
    void creating.run(async () => {
      const { name } = draft.value;
      const city = await bus.call("cities.create", { name, domain: domain?.id, role, runtime });
      draft.clear();
      go({ city: city.id, view: "hall" });
    });
  }
</script>

<form class="card stack" aria-label="Create a city" onsubmit={create}>
  <h2>Create a city</h2>
  <Field label="City name">
    {#snippet children(control)}
      <input
        {...control}
        name="name"
        required
        autocomplete="off"
        placeholder="Product, Legal, Home…"
        bind:value={draft.value.name}
      />
    {/snippet}
  </Field>
  <div class="columns">
    <Field label="Field of work" hint={domain?.summary}>
      {#snippet children(control)}
        <select
          {...control}
          name="domain"
          bind:value={
            () => domain?.id, (domain) => Object.assign(draft.value, { domain, role: "" })
          }
        >
          {#each catalogue.domains as { id, name } (id)}<option value={id}>{name}</option>{/each}
        </select>
      {/snippet}
    </Field>
    <RoleSelect
      label="Chair’s role"
      {catalogue}
      domain={domain?.id}
      bind:role={() => role, (role) => (draft.value.role = role)}
    />
  </div>
  <RuntimeChoices
    legend="Who chairs it?"
    chair
    bind:runtime={() => runtime, (runtime) => (draft.value.runtime = runtime)}
  />
  <Problem error={creating.error} />
  <button class={["button", { primary }]} disabled={creating.busy}>Create the city</button>
</form>

<style>
  form {
    gap: 16px;
    padding: 24px;
    border-radius: 16px;
  }

  h2 {
    font-size: 18px;
  }
</style>
