<script lang="ts">
  import { tick, untrack, type Snippet } from "svelte";
  import type { AgentStatus, ConversationId, Entry } from "../bus/protocol.generated";
  import { getCity, SEAT } from "../city/city";
  import Export from "../documents/Export.svelte";
  import { Follower } from "../kit/follower";
  import Problem from "../kit/Problem.svelte";
  import ChainCard from "../needs/ChainCard.svelte";
  import Composer from "./Composer.svelte";
  import { passages } from "./entries";
  import { MAIN } from "./ids";
  import Passage from "./Passage.svelte";
  import PermissionCard from "./PermissionCard.svelte";
  import { LiveTranscript } from "./transcript.svelte";
  import Trouble from "./Trouble.svelte";
  import Working from "./Working.svelte";

  type Props = {
    agent: AgentStatus;
    conversation: ConversationId;
    /** Shown until something has been said. */
    children: Snippet;
  };
  const { agent, conversation, children }: Props = $props();
  const city = getCity();
  const transcript = untrack(() => new LiveTranscript(city, agent.slug, conversation));

  // What the chair has set going stalls until its agents' requests are answered.
  const concernsIt = (one: { agent: string }) => agent.slug === SEAT || one.agent === agent.slug;
  const permissions = $derived(city.overview.permissions.filter(concernsIt));
  const chains = $derived(city.overview.chains.filter(concernsIt));
  const troubled = $derived(agent.trouble !== null && !agent.turn && agent.presence !== "limited");
  // The latest failure is shown once, with its "Try again".
  const entries = $derived.by(() => {
    const all = transcript.entries ?? [];
    return troubled && all.at(-1)?.body.type === "failed" ? all.slice(0, -1) : all;
  });

  /** The words that ended a turn, as opposed to those said on the way. */
  function isAnswer({ id }: Entry): boolean {
    const next = entries.find((entry) => entry.id > id);
    return next ? next.body.type !== "tool" : agent.turn?.conversation !== conversation;
  }

  const follower = new Follower("end");
  const showEarlier = () => follower.holding(() => transcript.readEarlier().then(tick));
</script>

<div class="scroll" {@attach follower.attach}>
  <div class="column stack log" role="log" aria-label="Conversation">
    {#if transcript.hasEarlier}
      <button class="button small earlier" onclick={showEarlier}>Show earlier messages</button>
    {/if}
    {#each passages(entries) as { entry, tools } (entry.id)}
      <Passage {entry} {tools} />
      {#if entry.body.type === "said" && isAnswer(entry)}
        <Export
          source={{ type: "answer", agent: agent.slug, conversation, id: entry.id }}
          markdown={entry.body.text}
          quiet
        />
      {/if}
    {:else}
      {#if transcript.entries}<div class="nothing-yet">{@render children()}</div>{/if}
    {/each}
    <Problem error={transcript.error} retry={transcript.refresh} />
    {#if troubled}<Trouble {agent} />{/if}
    {#each chains as chain (chain.envelopeId)}<ChainCard {chain} />{/each}
    {#each permissions as permission (permission.id)}<PermissionCard {permission} />{/each}
  </div>
</div>

<footer class="column stack">
  <Working {agent} here={conversation} />
  {#if conversation === MAIN}<Composer {agent} onsent={() => follower.toEnd()} />{/if}
</footer>

<style>
  .column {
    width: min(760px, 100%);
    margin-inline: auto;
    padding: 24px;
  }

  .log {
    gap: 14px;
  }

  .nothing-yet {
    padding-top: max(0px, 30vh - 170px);
  }

  .earlier {
    justify-self: center;
  }

  footer {
    gap: 8px;
    padding-block: 6px 20px;
  }
</style>
