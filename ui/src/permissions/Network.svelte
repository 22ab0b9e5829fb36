<script lang="ts">
  import type { AgentStatus, Grant } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Item from "../kit/Item.svelte";
  import { meant } from "../kit/meant";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";
  import GrantForm from "./GrantForm.svelte";
  import { described, isAddress, ADDRESSES } from "./words";

  const { agent }: { agent: AgentStatus } = $props();
  const city = getCity();
  const changing = new Attempt();
  let adding = $state(false);

  const granted = $derived(agent.grants.filter(isAddress));
  const neverAsks = $derived(agent.approvals === "never");
  const change = (command: "agents.grant" | "agents.revoke", grant: Grant) =>
    changing.run(() => city.call(command, { agent: agent.slug, grant }));
</script>

<section class="stack" aria-label="What it may reach">
  <h2 class="eyebrow">What it may reach</h2>
  {#if neverAsks}<p class="small">Any website, because it never asks.</p>{/if}
  {#if granted.length > 0}
    <ul class="plain stack" aria-label="Allowed addresses">
      {#each granted as grant (JSON.stringify(grant))}
        <Item {...described(grant)}>
          <button
            {@attach meant}
            class="button small"
            onclick={() => change("agents.revoke", grant)}
          >
            Take back
          </button>
        </Item>
      {/each}
    </ul>
  {:else if !neverAsks}
    <p class="muted small">No website is open to it without asking you.</p>
  {/if}
  <button class="button small" onclick={() => (adding = true)}>Allow an address…</button>
  {#if !granted.some(({ type }) => type === "registries")}
    <button
      {@attach meant}
      class="button small"
      onclick={() => change("agents.grant", { type: "registries" })}
    >
      Allow package registries
    </button>
    <p class="muted small">
      Only an agent that writes programs needs these: npm, PyPI and their like.
    </p>
  {/if}
  <Problem error={changing.error} />
</section>

<Modal bind:open={adding} title="What may {agent.name} reach?">
  <GrantForm {agent} options={ADDRESSES} ondone={() => (adding = false)} />
</Modal>
