<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import Landmark from "@lucide/svelte/icons/landmark";
  import OnDemand from "../kit/OnDemand.svelte";
  import AgentHeader from "../agents/AgentHeader.svelte";
  import { notReady } from "../city/agents";
  import { getCity } from "../city/city";
  import Conversations from "../conversation/Conversations.svelte";
  import Empty from "../kit/Empty.svelte";
  import Modal from "../kit/Modal.svelte";
  import ModelsOffer from "../machine/ModelsOffer.svelte";

  const city = getCity();
  const { seat, agents } = $derived(city.overview);
  // Where the owner lands after setting up, and may never open an agent's own page.
  const hasDocuments = $derived(
    !city.overview.city.demo &&
      city.everyone.some(({ mounts }) => mounts.some(({ kind }) => kind === "folder")),
  );
  const cannotStart = $derived(city.cannotStart(seat));
  let choosing = $state(false);
</script>

<section aria-label="The chair">
  <AgentHeader agent={seat}>
    <span class="pill">{city.ownerChairs ? "You chair" : city.runtimeName(seat.runtime)}</span>
  </AgentHeader>
  <!-- In a small window the offer would leave no room for a request. -->
  {#if hasDocuments && !choosing && city.overview.permissions.length === 0}<div class="offer">
      <ModelsOffer />
    </div>{/if}
  {#if city.ownerChairs}
    <OnDemand load={() => import("../agents/OwnerChairs.svelte")}>
      {#snippet children(OwnerChairs)}<OwnerChairs />{/snippet}
    </OnDemand>
  {:else}
    <Conversations agent={seat}>
      {#snippet actions()}
        <button
          class="button small quiet"
          title="The chair’s folders"
          onclick={() => (choosing = true)}
        >
          <FolderOpen size={15} /> Folders
          {#if seat.mounts.length > 0}<span class="muted">{seat.mounts.length}</span>{/if}
        </button>
      {/snippet}
      {#if agents.length > 0 && !cannotStart}
        <Empty
          icon={Landmark}
          title="What shall we decide?"
          text="The chair is the agent that leads. It answers you, asks another agent, or opens a committee, in which several answer separately."
        />
      {:else}
        <Empty
          icon={Landmark}
          title="Your city has a chair"
          text={cannotStart
            ? notReady(city, seat)
            : "You can talk to it now, and it can answer from the folders that you give it. Add agents, each with its own folders, and it can put your questions to them."}
        >
          {#if cannotStart}<a class="button primary" href={city.href("settings")}>
              Get it ready
            </a>{/if}
          {#if seat.mounts.length === 0}
            <button class="button" onclick={() => (choosing = true)}>Give it a folder</button>
          {/if}
        </Empty>
      {/if}
      {#if seat.mounts.length > 0}
        <OnDemand load={() => import("../registers/FirstJobs.svelte")}>
          {#snippet children(FirstJobs)}<FirstJobs agent={seat} />{/snippet}
        </OnDemand>
      {/if}
    </Conversations>
  {/if}
</section>

<Modal bind:open={choosing} title="The chair’s folders">
  <p class="muted">The chair can answer from these itself, in any of its conversations.</p>
  <OnDemand load={() => import("../agents/AgentFolders.svelte")}>
    {#snippet children(AgentFolders)}<AgentFolders agent={seat} />{/snippet}
  </OnDemand>
</Modal>

<style>
  section {
    display: flex;
    flex: none;
    flex-direction: column;
    width: clamp(324px, 28vw, 560px);
    border-left: 1px solid var(--line);
    background: var(--card);
  }

  .offer:has(:global(section)) {
    padding-top: 12px;
  }

  .offer,
  section > :global(header.row),
  section :global(.column.stack) {
    padding-inline: clamp(12px, 3vw - 22px, 20px);
  }
</style>
