<script lang="ts">
  import type { Deliberation } from "../bus/protocol.generated";
  import { doing, heldUp } from "../city/agents";
  import { getCity } from "../city/city";
  import { belongsTo } from "../city/conversations";
  import Stop from "../city/Stop.svelte";
  import Elapsed from "../kit/Elapsed.svelte";
  import Pill from "../kit/Pill.svelte";
  import { DEED, LAPSE } from "./words";

  const { committee }: { committee: Deliberation } = $props();
  const city = getCity();

  const duties = $derived(
    committee.waiting.toSorted((a, b) => +city.fallsToOwner(b.actor) - +city.fallsToOwner(a.actor)),
  );
</script>

<ul class="plain stack tight" aria-label="Waiting for" aria-live="polite">
  {#each duties as duty (`${duty.actor} ${duty.step}`)}
    {const agent = $derived(city.agent(duty.actor))}
    {const turn = $derived(
      agent?.turn && belongsTo(agent.turn.conversation, committee) ? agent.turn : null,
    )}
    <li class="row">
      {#if turn}<span class="pulse"></span>{/if}
      <p>
        Waiting for
        <strong>
          {city.fallsToOwner(duty.actor) ? "you" : city.nameOf(duty.actor, committee.names)}
        </strong>
        to {DEED[duty.step]}
        <span class="muted">
          {#if agent && turn}· {doing(agent, turn)}{:else if agent && heldUp(agent)}· {heldUp(
              agent,
            )}{/if}
          · <Elapsed since={duty.since} />
        </span>
      </p>
      {#if duty.overdue}<Pill text={LAPSE[duty.overdue]} tone="bad" />{/if}
      {#if agent?.trouble && !turn}<a href={city.href("needs-you")}>See why</a>{/if}
      {#if agent && turn}<Stop {agent} />{/if}
    </li>
  {/each}
</ul>

<style>
  ul {
    flex: 1 1 340px;
  }

  li {
    min-height: 20px;
    font-size: 13px;
  }
</style>
