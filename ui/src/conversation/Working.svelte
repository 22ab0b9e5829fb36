<script lang="ts">
  import type { AgentStatus, ConversationId } from "../bus/protocol.generated";
  import { doing, heldUp } from "../city/agents";
  import { getCity } from "../city/city";
  import { isWithOwner, purpose } from "../city/conversations";
  import Stop from "../city/Stop.svelte";
  import Elapsed from "../kit/Elapsed.svelte";
  import { counted } from "../kit/words";

  /** Stop would drop a message that waits, so it gives way to that message's "Take back". */
  type Props = { agent: AgentStatus; here?: ConversationId; canTakeBack?: boolean };
  const { agent, here, canTakeBack }: Props = $props();

  const stalled = $derived(agent.presence === "stalled");
  const elsewhere = (id: ConversationId) =>
    here && isWithOwner(id) ? "in another conversation" : purpose(id);
  const held = $derived(heldUp(agent));
  const city = getCity();
  // If this fails, it still tries again by itself.
  const tryNow = () => city.call("agents.retry", { agent: agent.slug }).catch(() => {});
</script>

{#if agent.turn}
  <div class={["row small", { "card warn": stalled }]} role="status">
    {#if !stalled}<span class="pulse"></span>{/if}
    <p class="grow muted">
      <strong>{agent.name}</strong> is {doing(agent, agent.turn)}
      {#if agent.turn.conversation !== here}({elsewhere(agent.turn.conversation)}){/if}
      · <Elapsed since={agent.turn.startedAt} />
      {#if agent.queued > 0}· {counted(agent.queued, "message")} queued{/if}
      {#if stalled}<br />It may be busy with a long job. You can wait, or stop it.{/if}
    </p>
    <Stop {agent} />
  </div>
{:else if held}
  <div class="row small" role="status">
    <p class="grow muted">
      <strong>{agent.name}</strong> is {held} · {counted(agent.queued, "message")} queued
    </p>
    {#if agent.presence === "limited" && agent.trouble}
      <button class="button small" onclick={tryNow}>Try now</button>
    {/if}
    {#if !canTakeBack || agent.presence !== "paused"}<Stop {agent} />{/if}
  </div>
{:else if agent.queued > 0}
  <p class="muted small" role="status">
    {counted(agent.queued, "message")} queued for {agent.name}.
  </p>
{/if}
