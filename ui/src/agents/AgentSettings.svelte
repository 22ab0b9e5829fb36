<script lang="ts">
  import { untrack } from "svelte";
  import type { AgentStatus } from "../bus/protocol.generated";
  import { EXTERNAL, getCity, SEAT } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Field from "../kit/Field.svelte";
  import Problem from "../kit/Problem.svelte";
  import RoleSelect from "./RoleSelect.svelte";
  import RuntimeChoices from "./RuntimeChoices.svelte";

  const { agent, ondone }: { agent: AgentStatus; ondone: () => void } = $props();
  const city = getCity();
  const saving = new Attempt();

  const before = untrack(() => agent);
  const isChair = before.slug === SEAT;
  let name = $state(before.name);
  let role = $state(before.role);
  let runtime = $state(before.runtime);
  // One runtime's model means nothing to another.
  let model = $derived(runtime === before.runtime ? (before.model ?? "") : "");

  function save(event: SubmitEvent) {
    event.preventDefault();
    void saving.run(async () => {
      if (isChair) await city.call("seat.set", { role, runtime, model });
      else await city.call("agents.update", { agent: before.slug, name, role, runtime, model });
      ondone();
    });
  }
</script>

<form class="stack loose" onsubmit={save}>
  {#if !isChair}
    <Field label="Agent name">
      {#snippet children(control)}<input {...control} required bind:value={name} />{/snippet}
    </Field>
  {/if}
  <RuntimeChoices legend="Runtime" chair={isChair} runtimes={city.runtimes} bind:runtime />
  <RoleSelect
    label="Role"
    catalogue={city.catalogue}
    domain={city.overview.city.domain}
    bind:role
  />
  {#if runtime !== EXTERNAL}
    <Field label="Model" optional hint="Leave it empty, and the runtime chooses.">
      {#snippet children(control)}<input {...control} bind:value={model} />{/snippet}
    </Field>
  {/if}
  <Problem error={saving.error} />
  <button class="button primary" disabled={saving.busy}>Save</button>
</form>
