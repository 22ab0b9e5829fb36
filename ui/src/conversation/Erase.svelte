<script lang="ts">
  import type { AgentStatus, ConversationId, ConversationSummary } from "../bus/protocol.generated";
  import { SEAT } from "../city/city";
  import { titleOf } from "../city/conversations";
  import Stop from "../city/Stop.svelte";
  import Confirm from "../kit/Confirm.svelte";

  type Props = {
    agent: AgentStatus;
    conversation: ConversationSummary;
    onerase: (id: ConversationId) => Promise<void>;
    onclose: () => void;
  };
  const { agent, conversation, onerase, onclose }: Props = $props();

  const working = $derived(agent.turn?.conversation === conversation.id);
</script>

<Confirm
  bind:open={() => true, onclose}
  title="Erase this conversation for good?"
  yes="Erase for good"
  disabled={working}
  onconfirm={() => onerase(conversation.id)}
>
  <p>
    <strong>“{titleOf(conversation.id, conversation.name)}”</strong> goes from City Hall and all its backups,
    with the copies of the files that you attached. This cannot be undone.
  </p>
  <div class="card stack tight small">
    <p class="label">What is not erased</p>
    <ul>
      <li>
        The copy that the maker of {agent.name}’s AI app keeps, and that app’s own history on this
        computer. City Hall will not open it again.
      </li>
      <li>Your own files, and any changes that were made to them.</li>
      {#if agent.slug === SEAT}
        <li>Committees that began here, and what the chair asked your agents.</li>
      {/if}
    </ul>
  </div>
  {#if working}
    <div class="card warn row">
      <p class="grow">{agent.name} is working in it. Stop it first.</p>
      <Stop {agent} />
    </div>
  {/if}
</Confirm>

<style>
  ul {
    margin: 0;
    padding-left: 1.3em;
  }
</style>
