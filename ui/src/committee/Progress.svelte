<script lang="ts">
  import type { Deliberation } from "../bus/protocol.generated";
  import { doing, heldUp, presence } from "../city/agents";
  import { getCity } from "../city/city";
  import { belongsTo } from "../city/conversations";
  import Elapsed from "../kit/Elapsed.svelte";
  import Pill from "../kit/Pill.svelte";
  import { LAPSE, STANCE } from "./words";

  /** How far a member has come with its view. Until the reveal, nothing else is known. */
  const { committee, member }: { committee: Deliberation; member: string } = $props();
  const city = getCity();

  const position = $derived(new Map(Object.entries(committee.positions)).get(member));
  const duty = $derived(
    committee.waiting.find(({ actor, step }) => actor === member && step === "respond"),
  );
  const agent = $derived(city.agent(member));
</script>

{#if position}
  <Pill {...STANCE[position.stance]} />
{:else if Object.hasOwn(committee.sealed, member)}
  <Pill text="Sealed" tone="accent" />
{:else if !duty}
  <Pill text="Gave no view" tone="plain" />
{:else if agent?.presence === "needs_you"}
  <Pill text="Waiting for you" tone="warn" />
{:else if duty.overdue}
  <Pill text={LAPSE[duty.overdue]} tone="bad" />
{:else if agent && (agent.presence === "stalled" || heldUp(agent))}
  <span class="pill doing {presence(agent).tone}" title={heldUp(agent)}>
    {presence(agent).text}
  </span>
{:else if agent?.turn && belongsTo(agent.turn.conversation, committee)}
  <span class="pill doing">
    {doing(agent, agent.turn)} · <Elapsed since={agent.turn.startedAt} />
  </span>
{:else}
  <span class="pill">Asked · <Elapsed since={duty.since} /></span>
{/if}

<style>
  .doing::first-letter {
    text-transform: uppercase;
  }
</style>
