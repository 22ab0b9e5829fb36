<!-- Restores a removed agent, after showing the folders that it would have again. -->
<script lang="ts">
  import type { Agent, BusError, RemovedAgent } from "../bus/protocol.generated";
  import { asBusError } from "../bus/refusal";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import Field from "../kit/Field.svelte";
  import Item from "../kit/Item.svelte";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";

  const { agent }: { agent: RemovedAgent } = $props();
  const city = getCity();

  const planning = new Attempt();
  let plan = $state.raw<Agent>();
  /** Why it cannot have its former name. */
  let clash = $state.raw<BusError>();
  let name = $state("");

  async function look() {
    plan = await city.call("agents.restore", { agent: agent.slug, name, dryRun: true });
    clash = undefined;
  }

  async function begin() {
    name = agent.name;
    clash = await city.call("agents.check", { name }).then(() => undefined, asBusError);
    if (!clash) await look();
  }

  function rename(event: SubmitEvent) {
    event.preventDefault();
    void planning.run(look);
  }

  async function restore() {
    const { slug } = agent;
    await city.call("agents.restore", { agent: slug, name });
    city.go("agent", slug);
  }
</script>

{#if city.overview.city.writable}
  <button class="button small" onclick={() => planning.run(begin)}>Bring it back…</button>
  {#if !clash}<Problem error={planning.error} />{/if}
{/if}

<Modal
  bind:open={() => !!clash, () => (clash = planning.error = undefined)}
  title="{agent.name} needs another name"
>
  <form class="stack" onsubmit={rename}>
    <Field label="Agent name" hint={clash?.message}>
      {#snippet children(control)}<input
          {...control}
          data-first
          required
          bind:value={name}
        />{/snippet}
    </Field>
    <Problem error={planning.error} />
    <button class="button primary">Next</button>
  </form>
</Modal>

<Confirm
  bind:open={() => !!plan, () => (plan = undefined)}
  title="Bring {plan?.name} back?"
  yes="Bring it back"
  no="Not now"
  tone="primary"
  onconfirm={restore}
>
  <p>
    It returns with its role, notes, skills and conversations, and its routines run again. Websites
    and anything else that you allowed it outside its folders must be allowed anew.
  </p>
  {#if plan?.mounts.length}
    <div class="stack tight">
      <p class="label">It will have these folders again</p>
      <ul class="plain stack tight">
        {#each plan.mounts as { target, access } (target)}
          <Item title={access === "write" ? "Can change" : "Can read"} detail={target} />
        {/each}
      </ul>
    </div>
  {/if}
</Confirm>
