<!-- A removed agent's conversations, to choose from and read. -->
<script lang="ts">
  import MessageCircle from "@lucide/svelte/icons/message-circle";
  import type { RemovedAgent } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { titleOf } from "../city/conversations";
  import Empty from "../kit/Empty.svelte";
  import Problem from "../kit/Problem.svelte";
  import { moment } from "../kit/words";
  import { addressed, open } from "./address";
  import PastConversation from "./PastConversation.svelte";

  const { agent }: { agent: RemovedAgent } = $props();
  const city = getCity();

  // Its slug alone could mean a later agent of the same name.
  const query = $derived(`removed:${agent.slug}`);
  const list = city.live((ask) => ask("conversation.list", { agent: query }));
  const all = $derived(list.value ?? []);
  const id = $derived(addressed().conversation ?? all[0]?.id);
</script>

<Problem error={list.error} retry={list.refresh} />
{#if id}
  <div class="bar">
    <select
      class="input"
      aria-label="Which conversation"
      value={id}
      onchange={({ currentTarget }) => open(currentTarget.value)}
    >
      {#if !all.some((it) => it.id === id)}<option value={id}>{titleOf(id)}</option>{/if}
      {#each all as it (it.id)}
        <option value={it.id}>{titleOf(it.id, it.name)} · {moment(it.updatedAt)}</option>
      {/each}
    </select>
  </div>
  {#key id}<PastConversation agent={agent.slug} {query} conversation={id} />{/key}
{:else if list.value}
  <Empty icon={MessageCircle} title="No conversations" text="Nobody talked with {agent.name}." />
{/if}

<style>
  .bar {
    padding: 8px 24px;
    border-bottom: 1px solid var(--line);
  }
</style>
