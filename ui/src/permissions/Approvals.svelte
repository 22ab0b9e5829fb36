<script lang="ts">
  import type { AgentStatus, Allowance } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Item from "../kit/Item.svelte";
  import { meant } from "../kit/meant";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";
  import { hasModel } from "../machine/words";
  import ApprovalsForm from "./ApprovalsForm.svelte";
  import Network from "./Network.svelte";
  import Reach from "./Reach.svelte";
  import { APPROVALS, approvalsOf, COVERS, isGated } from "./words";

  const { agent }: { agent: AgentStatus } = $props();
  const city = getCity();
  const revoking = new Attempt();
  let choosing = $state(false);

  const current = $derived(
    hasModel(agent.runtime) && city.cage ? approvalsOf(agent, city.cage) : undefined,
  );

  const revoke = (allowance: Allowance) =>
    revoking.run(() => city.call("agents.forget", { agent: agent.slug, allowance }));
</script>

<section class="stack" aria-label="What it may do">
  <h2 class="eyebrow">What it may do</h2>
  <div class="stack tight">
    {#if current}
      <p class="label">{APPROVALS.find(({ value }) => value === current)?.label}</p>
    {/if}
    <Reach leave={agent} />
  </div>
  {#if current}
    <button class="button small" onclick={() => (choosing = true)}>Choose when it asks…</button>
    <Modal bind:open={choosing} title="When should {agent.name} ask you?">
      <ApprovalsForm {agent} {current} ondone={() => (choosing = false)} />
    </Modal>
  {/if}
</section>

{#if city.cage && isGated(agent, city.cage) && !city.overview.city.private}<Network {agent} />{/if}

{#if agent.always.length > 0}
  <section class="stack">
    <h2 class="eyebrow">Always allowed</h2>
    <ul class="plain stack" aria-label="Always allowed">
      {#each agent.always as allowance, index (index)}
        <Item title={COVERS[allowance.kind]} detail={allowance.place}>
          <button {@attach meant} class="button small" onclick={() => revoke(allowance)}>
            Take back
          </button>
        </Item>
      {/each}
    </ul>
    <Problem error={revoking.error} />
  </section>
{/if}
