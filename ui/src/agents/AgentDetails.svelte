<script lang="ts">
  import type { AgentStatus } from "../bus/protocol.generated";
  import { KINDS } from "../city/agents";
  import { changing } from "../city/changing.svelte";
  import { getCity, SEAT } from "../city/city";
  import Backlinks from "../handoffs/Backlinks.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import Modal from "../kit/Modal.svelte";
  import { capitalised } from "../kit/words";
  import Advanced from "../permissions/Advanced.svelte";
  import Approvals from "../permissions/Approvals.svelte";
  import { getMachine } from "../machine/machine.svelte";
  import { EXTERNAL, hasModel } from "../machine/words";
  import Receipts from "../receipts/Receipts.svelte";
  import Skills from "../skills/Skills.svelte";
  import AgentFolders from "./AgentFolders.svelte";
  import AgentSettings from "./AgentSettings.svelte";
  import LeftBehind from "./LeftBehind.svelte";

  const { agent }: { agent: AgentStatus } = $props();
  const city = getCity();
  const machine = getMachine();

  let editing = $state(false);
  $effect(() => {
    if (changing.agent === agent.slug) [editing, changing.agent] = [true, ""];
  });
  let confirming = $state(false);

  const isChair = $derived(agent.slug === SEAT);
  const named = $derived(machine.named(agent.runtime));
  const model = $derived(named?.models.find(({ id }) => id === agent.model)?.name ?? agent.model);
  const tags = $derived(
    Object.entries(agent.tags)
      .filter(([, rating]) => rating >= 3)
      .sort(([, one], [, other]) => other - one)
      .map(([tag]) => tag),
  );
  const facts = $derived([
    ...(isChair ? [] : [["Job", KINDS.find(({ value }) => value === agent.kind)?.label]]),
    ["Role", city.roleName(agent.role)],
    ["AI app", isChair && city.ownerChairs ? "None: you chair" : city.runtimeName(agent.runtime)],
    ...(agent.provider
      ? [["Provider", machine.providers.named(agent.provider)?.name ?? agent.provider]]
      : []),
    ...(hasModel(agent.runtime) ? [["Model", model ?? "The app’s choice"]] : []),
    ...(tags.length > 0 ? [["Good at", tags.slice(0, 5).join(", ")]] : []),
    ...(agent.effort ? [["Effort", capitalised(agent.effort)]] : []),
  ]);

  async function remove() {
    await city.call("agents.remove", { agent: agent.slug });
    city.go("hall");
  }
</script>

<aside aria-label="About {agent.name}">
  <fieldset class="stack loose" disabled={!city.overview.city.writable}>
    <section class="stack">
      <div class="row">
        <h2 class="eyebrow grow">About</h2>
        <button class="button small" onclick={() => (editing = true)}>Change…</button>
      </div>
      <dl>
        {#each facts as [term, value] (term)}
          <dt class="muted">{term}</dt>
          <dd>{value}</dd>
        {/each}
      </dl>
      {#if !isChair}<a href={city.href("records", agent.slug)}>Its track record</a>{/if}
    </section>

    {#if !(isChair && city.ownerChairs)}
      <AgentFolders {agent} />
      <Approvals {agent} />
    {/if}
    {#if agent.runtime !== EXTERNAL}{#key agent.slug}<Receipts {agent} />{/key}{/if}
    {#if named}<Skills agent={agent.slug} />{/if}
    {#if agent.runtime !== EXTERNAL}<Advanced {agent} />{/if}
    <Backlinks target={agent.slug} />

    {#if !isChair}
      <button class="button danger" onclick={() => (confirming = true)}>Remove this agent…</button>
    {/if}
  </fieldset>
</aside>

<Modal bind:open={editing} title="Change {agent.name}">
  <AgentSettings {agent} ondone={() => (editing = false)} />
</Modal>

<Confirm
  bind:open={confirming}
  title="Remove {agent.name}?"
  yes="Remove the agent"
  onconfirm={remove}
>
  <p>
    It leaves the city. The folders that you gave it are not touched, and past decisions keep its
    name. To read its conversations or bring it back, look under “Removed agents” in Settings.
  </p>
  <LeftBehind agent={agent.slug} />
</Confirm>

<style>
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 6px 16px;
  }
</style>
