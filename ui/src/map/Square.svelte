<svelte:options namespace="svg" />

<script lang="ts">
  import type { Status } from "../bus/protocol.generated";
  import { getCity, SEAT } from "../city/city";
  import { project, spread, translate } from "./iso";
  import { onGround, SQUARE } from "./layout";
  import { MAX_SEATS, type Play } from "./play";
  import Token, { type TokenSort } from "./Token.svelte";

  const { play }: { play?: Play } = $props();
  const city = getCity();

  const ON_THE_TABLE: Partial<Record<Status, TokenSort>> = {
    review: "papers",
    deliberating: "papers",
    executing: "execute",
    verifying: "verify",
    verified: "passed",
    verification_failed: "failed",
  };

  const fan = $derived.by(() => {
    const count = Math.min(play?.sealed.length ?? 0, MAX_SEATS);
    return spread(count, 20 / count);
  });

  // The chair stands at the head of the table, and the members around it.
  const figures = $derived.by(() => {
    const chair = { agent: SEAT, away: false, speaking: play?.chairSpeaks };
    const all = [chair, ...(play?.members.slice(0, MAX_SEATS) ?? [])];
    const stood = all.map((figure, index) => {
      const turn = (2 * Math.PI * index) / all.length - 0.5;
      return { ...figure, x: Math.sin(turn) * 34, y: -Math.cos(turn) * 19.5 };
    });
    return stood.sort((one, other) => one.y - other.y);
  });
</script>

{#snippet people(side: typeof figures)}
  {#each side as { agent, away, speaking, x, y } (agent)}
    <g
      class={{ away }}
      transform="{translate({ x, y })} scale(1.2)"
      style:--own={city.colourOf(agent)}
    >
      <ellipse class="face shadow" cx="1.5" rx="5.5" ry="2.6" />
      <path class="face wall left" d="M-4.6 0c0-13 9.2-13 9.2 0q-4.6 2.6-9.2 0z" />
      <circle class="face trim" cy="-12.5" r="3.6" />
      {#if speaking}
        <g data-speaking={agent}>
          <path
            class="speech"
            d="M-4-28h12a3 3 0 0 1 3 3v3a3 3 0 0 1-3 3H4l-2.5 2.5L1-19h-5a3 3 0 0 1-3-3v-3a3 3 0 0 1 3-3z"
          />
          <path class="words" d="M-2-23.5h.1m3.9 0h.1m3.9 0h.1" />
        </g>
      {/if}
    </g>
  {/each}
{/snippet}

{#snippet round(radius: number, tall: number)}
  {const rise = $derived(radius * 0.577)}
  <path
    class="face stone right"
    d="M{-radius} {-tall}V0a{radius} {rise} 0 0 0 {2 * radius} 0V{-tall}z"
  />
  <ellipse class="face stone top" cy={-tall} rx={radius} ry={rise} />
{/snippet}

<g transform={translate(project(onGround(SQUARE)))}>
  {#if play}
    {const { id, question, status } = $derived(play.committee)}
    {const token = $derived(ON_THE_TABLE[status])}
    <a href={city.href("committee", id)} aria-label="In the square, {play.phase}: {question}">
      <title>{question}</title>
      <ellipse class="ring" rx="48" ry="27.7" />
      {@render people(figures.filter(({ y }) => y < 0))}
      {@render round(21, 5)}
      <ellipse class="cloth" cy="-5" rx="18" ry="10" />
      {#each play.sealed.slice(0, MAX_SEATS) as agent, index (agent)}
        {const x = $derived(fan[index] ?? 0)}
        <g transform="translate({x} -7) rotate({x * 1.5 - 6})" data-sealed={agent}>
          <Token sort="sealed" />
        </g>
      {/each}
      {#if token}<g transform="translate(0 -9)"><Token sort={token} /></g>{/if}
      {@render people(figures.filter(({ y }) => y >= 0))}
    </a>
  {:else}
    {@render round(23, 4)}
    <ellipse class="water" cy="-4" rx="19" ry="10.6" />
    <g transform="translate(0 -4)">{@render round(2.5, 9)}</g>
    <g transform="translate(0 -12)">{@render round(9, 2)}</g>
    <ellipse class="water" cy="-14" rx="7" ry="3.8" />
  {/if}
</g>

<style>
  a {
    outline: none;
  }

  .ring {
    fill: var(--card);
    fill-opacity: 0.45;
    stroke: var(--accent);
    stroke-opacity: 0.55;
  }

  a:is(:hover, :focus-visible) .ring {
    stroke-opacity: 1;
    stroke-width: 3px;
    vector-effect: non-scaling-stroke;
  }

  .away {
    opacity: 0.4;
  }

  .cloth {
    fill: color-mix(in oklab, var(--city) 55%, var(--street));
  }

  .water {
    fill: var(--water);
  }

  .speech {
    fill: #fffdf8;
    stroke: #7b735f;
    stroke-width: 0.6;
  }

  .words {
    stroke: #453a3f;
    stroke-linecap: round;
    stroke-width: 1.8;
  }
</style>
