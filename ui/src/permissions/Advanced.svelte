<script lang="ts">
  import type { AgentStatus, Grant } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import Item from "../kit/Item.svelte";
  import { meant } from "../kit/meant";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";
  import GrantForm from "./GrantForm.svelte";
  import Reach from "./Reach.svelte";
  import { described, GRANTS, isAddress } from "./words";

  const { agent }: { agent: AgentStatus } = $props();
  const city = getCity();
  const changing = new Attempt();
  let granting = $state(false);
  let confirming = $state(false);

  const granted = $derived(agent.grants.filter((grant) => !isAddress(grant)));

  const revoke = (grant: Grant) =>
    changing.run(() => city.call("agents.revoke", { agent: agent.slug, grant }));

  const setCaged = (caged: boolean) => city.change(agent.slug, { caged });
</script>

<details>
  <summary class="eyebrow">Advanced</summary>
  <div class="stack">
    <p class="muted small">Grant what its tools need from outside the cage.</p>
    {#if granted.length > 0}
      <ul class="plain stack" aria-label="Grants">
        {#each granted as grant, index (index)}
          <Item {...described(grant)}>
            <button {@attach meant} class="button small" onclick={() => revoke(grant)}>
              Take back
            </button>
          </Item>
        {/each}
      </ul>
    {/if}
    <button class="button small" onclick={() => (granting = true)}>Grant something…</button>
    {#if city.cage?.kind !== "none" && !city.overview.city.private}<button
        class={["button small", { danger: agent.caged }]}
        onclick={() => (agent.caged ? (confirming = true) : changing.run(() => setCaged(true)))}
      >
        {agent.caged ? "Let it out of the cage…" : "Put it back in the cage"}
      </button>{/if}
    <Problem error={changing.error} />
  </div>
</details>

<Modal bind:open={granting} title="Grant {agent.name} something">
  <GrantForm {agent} options={GRANTS} ondone={() => (granting = false)} />
</Modal>

<Confirm
  bind:open={confirming}
  title="Let {agent.name} out of the cage?"
  yes="Let it out"
  no="Keep it caged"
  onconfirm={() => setCaged(false)}
>
  <p class="card warn">
    <strong>It will have all your power on this computer.</strong> A command that it runs can read, change
    or delete any of your files, send them anywhere, reach your passwords, and act as you in City Hall.
  </p>
  <div class="stack tight"><Reach leave={{ ...agent, caged: false }} /></div>
</Confirm>
