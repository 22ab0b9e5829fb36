<script lang="ts">
  import { untrack } from "svelte";
  import type { AgentStatus } from "../bus/protocol.generated";
  import { KINDS } from "../city/agents";
  import { getCity, SEAT } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Choices from "../kit/Choices.svelte";
  import Field from "../kit/Field.svelte";
  import SaveBar from "../kit/SaveBar.svelte";
  import { hasModel } from "../machine/words";
  import ModelFields from "./ModelFields.svelte";
  import RoleSelect from "./RoleSelect.svelte";
  import RuntimeChoices from "./RuntimeChoices.svelte";

  const { agent, ondone }: { agent: AgentStatus; ondone: () => void } = $props();
  const city = getCity();
  const saving = new Attempt();

  const before = untrack(() => agent);
  const isChair = before.slug === SEAT;
  let name = $state(before.name);
  let kind = $state(before.kind);
  let role = $state(before.role);
  let runtime = $state(before.runtime);
  // One runtime's model means nothing to another.
  let model = $derived(runtime === before.runtime ? (before.model ?? "") : "");
  let effort = $derived(runtime === before.runtime ? (before.effort ?? "") : "");

  function save(event: SubmitEvent) {
    event.preventDefault();
    void saving.run(async () => {
      await city.change(before.slug, { name, kind, role, runtime, model, effort });
      ondone();
    });
  }
</script>

<form class="stack loose" onsubmit={save}>
  {#if !isChair}
    <Field label="Agent name">
      {#snippet children(control)}<input {...control} required bind:value={name} />{/snippet}
    </Field>
    <Choices legend="Kind of work" options={KINDS} chosen={kind} onchoose={(one) => (kind = one)} />
  {/if}
  <RuntimeChoices legend="Runtime" chair={isChair} bind:runtime />
  {#if hasModel(runtime)}<ModelFields {runtime} bind:model bind:effort />{/if}
  <RoleSelect
    label="Role"
    catalogue={city.catalogue}
    domain={city.overview.city.domain}
    bind:role
  />
  <SaveBar {saving} />
</form>
