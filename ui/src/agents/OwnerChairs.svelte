<script lang="ts">
  import Gavel from "@lucide/svelte/icons/gavel";
  import { getCity } from "../city/city";
  import CommitteeLink from "../committee/CommitteeLink.svelte";
  import Empty from "../kit/Empty.svelte";
  import Modal from "../kit/Modal.svelte";
  import PermissionCard from "../permissions/PermissionCard.svelte";
  import OnDemand from "../kit/OnDemand.svelte";

  const city = getCity();
  let choosing = $state(false);
</script>

<div class="scroll">
  <div class="page narrow stack">
    {#each city.overview.permissions as permission (permission.id)}
      <PermissionCard {permission} />
    {/each}
    {#each city.overview.committees as committee (committee.id)}
      <CommitteeLink {committee} />
    {/each}
    <Empty
      icon={Gavel}
      title="You chair this city"
      text="Put a question to a committee of your agents, read their separate views, and decide. Or give the chair an AI app, and it does that for you."
    >
      {#if city.overview.city.writable}
        <button class="button" onclick={() => (choosing = true)}>
          Choose an AI app for the chair
        </button>
      {/if}
    </Empty>
  </div>
</div>

<Modal bind:open={choosing} title="Choose an AI app for the chair">
  <OnDemand load={() => import("./AgentSettings.svelte")}>
    {#snippet children(AgentSettings)}<AgentSettings
        agent={city.overview.seat}
        ondone={() => (choosing = false)}
      />{/snippet}
  </OnDemand>
</Modal>

<style>
  .page {
    align-content: center;
    min-height: 100%;
    padding: 18px;
  }
</style>
