<script lang="ts">
  import type { Motion } from "../bus/protocol.generated";
  import { doing, heldUp } from "../city/agents";
  import { getCity } from "../city/city";
  import Stop from "../city/Stop.svelte";
  import Elapsed from "../kit/Elapsed.svelte";
  import Moves from "../kit/Moves.svelte";
  import { chairing, voicing } from "./moves";
  import { askedFor, awaited, tallied } from "./words";

  const { motion }: { motion: Motion } = $props();
  const city = getCity();
</script>

<section class="card stack" aria-label="Now">
  <h2>{motion.voting ? "The vote" : `Round ${motion.round} of ${motion.rounds}`}</h2>
  <div class="stack tight" aria-live="polite">
    {#each awaited(motion) as role (role.role)}
      {const asked = $derived(askedFor(motion, role))}
      {const agent = $derived(city.agent(asked))}
      {const turn = $derived(agent?.turn?.conversation === `motion:${motion.id}` && agent.turn)}
      {const why = $derived(agent && (turn ? doing(agent, turn) : heldUp(agent)))}
      <div class="row">
        {#if turn}<span class="pulse"></span>{/if}
        <p>
          Waiting for <strong>{city.fallsToOwner(asked) ? "you" : city.nameOf(asked)}</strong>
          to {motion.voting ? "vote" : "speak"}{role.isAgent ? "" : ` as ${role.name}`}
          <span class="muted">
            {why ? `· ${why}` : ""} · <Elapsed since={motion.waitingSince} />
          </span>
        </p>
        {#if agent && turn}<Stop {agent} />{/if}
      </div>
    {:else}
      <p>The votes are in: {tallied(motion.tally)}. Unless you close it, it closes by itself.</p>
    {/each}
  </div>
  {#if motion.speeches.length >= motion.maxSpeeches}
    <p class="muted small">It has reached its limit of {motion.maxSpeeches} speeches.</p>
  {/if}
  {#if city.overview.city.writable}
    <Moves moves={[...voicing(city, motion), ...chairing(city, motion)]} />
  {/if}
</section>
