<script lang="ts">
  import { untrack } from "svelte";
  import type { AgentStatus } from "../bus/protocol.generated";
  import { KINDS } from "../city/agents";
  import { getCity, SEAT } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Choices from "../kit/Choices.svelte";
  import Field from "../kit/Field.svelte";
  import SaveBar from "../kit/SaveBar.svelte";
  import { engineOf, type Engine } from "../machine/engine";
  import { hasModel } from "../machine/words";
  import ModelFields from "./ModelFields.svelte";
  import RoleSelect from "./RoleSelect.svelte";
  import RuntimeChoices from "./RuntimeChoices.svelte";

  const { agent, ondone }: { agent: AgentStatus; ondone: () => void } = $props();
  const city = getCity();
  const saving = new Attempt();

  const before = untrack(() => agent);
  const isChair = before.slug === SEAT;
  const isPrivate = $derived(city.overview.city.private);
  let name = $state(before.name);
  let kind = $state(before.kind);
  let role = $state(before.role);
  let engine = $state(engineOf(before));
  // One runtime's model and effort mean nothing to another, and come back with their own.
  const isAsBefore = ({ runtime, provider }: Engine) =>
    runtime === before.runtime && provider === (before.provider ?? "");
  const stays = $derived(isAsBefore(engine));
  let effort = $derived(stays ? (before.effort ?? "") : "");

  function choose(chosen: Engine) {
    engine = !stays && isAsBefore(chosen) && !chosen.model ? engineOf(before) : chosen;
  }

  function save(event: SubmitEvent) {
    event.preventDefault();
    void saving.run(async () => {
      await city.change(before.slug, { name, kind, role, ...engine, effort });
      ondone();
    });
  }
</script>

<form class="stack loose" onsubmit={save}>
  {#if !isChair}
    <Field name="name" label="Agent name">
      {#snippet children(control)}<input {...control} required bind:value={name} />{/snippet}
    </Field>
    <Choices legend="What it does" options={KINDS} chosen={kind} onchoose={(one) => (kind = one)} />
  {/if}
  <RuntimeChoices chair={isChair} {isPrivate} bind:engine={() => engine, choose} />
  {#if hasModel(engine.runtime) && !engine.provider && !isPrivate}
    <ModelFields runtime={engine.runtime} bind:model={engine.model} bind:effort />
  {/if}
  <RoleSelect
    label="Role"
    catalogue={city.catalogue}
    domain={city.overview.city.domain}
    bind:role
  />
  <SaveBar {saving} />
</form>
