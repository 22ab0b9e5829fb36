<script lang="ts">
  import { doing } from "../agents/words";
  import type { AgentStatus, ConversationId } from "../bus/protocol.generated";
  import Elapsed from "../kit/Elapsed.svelte";
  import { counted } from "../kit/words";
  import { purpose } from "./ids";
  import Stop from "./Stop.svelte";

  const { agent, here }: { agent: AgentStatus; here?: ConversationId } = $props();
</script>

{#if agent.turn}
  <div class="row small" role="status">
    <span class="pulse"></span>
    <p class="grow muted">
      <strong>{agent.name}</strong> is {doing(agent, agent.turn)}
      {#if agent.turn.conversation !== here}({purpose(agent.turn.conversation)}){/if}
      · <Elapsed since={agent.turn.startedAt} />
      {#if agent.queued > 0}· {counted(agent.queued, "message")} queued{/if}
    </p>
    <Stop {agent} />
  </div>
{:else if agent.queued > 0}
  <p class="muted small" role="status">
    {counted(agent.queued, "message")} queued for {agent.name}.
  </p>
{/if}
