<script lang="ts">
  import MessageCircle from "@lucide/svelte/icons/message-circle";
  import UserX from "@lucide/svelte/icons/user-x";
  import { notReady } from "../city/agents";
  import { getCity, SEAT } from "../city/city";
  import { addressed } from "../conversation/address";
  import Conversations from "../conversation/Conversations.svelte";
  import Empty from "../kit/Empty.svelte";
  import OnDemand from "../kit/OnDemand.svelte";
  import CageNeed from "../machine/CageNeed.svelte";
  import { EXTERNAL, TERMINAL } from "../machine/words";
  import FirstJobs from "../registers/FirstJobs.svelte";
  import AgentDetails from "./AgentDetails.svelte";
  import AgentHeader from "./AgentHeader.svelte";
  import OwnerChairs from "./OwnerChairs.svelte";
  import RemovedPage from "./RemovedPage.svelte";

  const { slug }: { slug: string } = $props();
  const city = getCity();

  const agent = $derived(city.agent(slug));
  const removed = $derived(city.removed(slug));
  const awaited = $derived(agent && city.cageAwaitedBy(agent));
  const TALK = "talk";
  const TABS = [
    { id: TERMINAL, label: "Terminal" },
    { id: TALK, label: "Conversations" },
  ];
  const hasTerminal = $derived(agent?.runtime.startsWith(TERMINAL));
  let chosen = $derived(addressed().conversation ? TALK : TERMINAL);
  const tab = $derived(hasTerminal ? chosen : TALK);
</script>

{#if agent}
  <div class="split">
    <div>
      <AgentHeader {agent}>
        {#if hasTerminal}
          {#each TABS as { id, label } (id)}
            <button class="button small" aria-pressed={tab === id} onclick={() => (chosen = id)}>
              {label}
            </button>
          {/each}
        {/if}
      </AgentHeader>
      {#if slug === SEAT && city.ownerChairs}
        <OwnerChairs />
      {:else if tab === TERMINAL && awaited}
        <div class="scroll"><div class="page narrow"><CageNeed cage={awaited} /></div></div>
      {:else if tab === TERMINAL}
        <OnDemand load={() => import("../conversation/Terminal.svelte")}>
          {#snippet children(Terminal)}
            <Terminal {agent} />
          {/snippet}
        </OnDemand>
      {:else}
        <Conversations {agent}>
          <Empty
            icon={MessageCircle}
            title="Talk to {agent.name}"
            text={agent.runtime === EXTERNAL
              ? "It joins from outside, so your message waits until it next looks."
              : city.cannotStart(agent)
                ? notReady(city, agent)
                : agent.mounts.length > 0
                  ? "Ask about anything in its folders."
                  : "It has no folders yet. Give it one, and it can answer from your own files."}
          >
            {#if city.cannotStart(agent)}
              <a class="button primary" href={city.href("settings")}>Get it ready</a>
            {/if}
            <FirstJobs {agent} />
          </Empty>
        </Conversations>
      {/if}
    </div>
    <AgentDetails {agent} />
  </div>
{:else if removed}
  <RemovedPage agent={removed} />
{:else}
  <Empty icon={UserX} title="This agent is not in the city" text="The city may have been reset.">
    <a class="button primary" href={city.href("hall")}>Go to the Hall</a>
  </Empty>
{/if}

<style>
  button[aria-pressed="true"] {
    border-color: var(--accent);
    background: var(--accent-soft);
    color: var(--accent);
  }
</style>
