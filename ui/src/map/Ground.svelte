<svelte:options namespace="svg" />

<script lang="ts">
  import Faces from "./Faces.svelte";
  import { edges, FLAT, solid, type Spot } from "./iso";
  import { border, HALL, keyOf, lotsOf, onGround, PITCH, SQUARE, toSquare } from "./layout";
  import { CLIFF, land, pier, SHORE } from "./scenery";
  import type { Town } from "./town";

  const { town }: { town: Town } = $props();

  const LAWN = 86;
  const VERGE = 9;
  const block = $derived(land(town.extent));
  const { u0, v0 } = $derived(edges(block));
  const tints = $derived(
    new Map(town.houses.map(({ lot, district }) => [keyOf(lot), district?.colour])),
  );
  const square = onGround(SQUARE);

  function tile(lot: Spot, side: number) {
    const { u, v } = onGround(lot);
    return { x: u - side / 2, y: v - side / 2, width: side, height: side };
  }

  const line = (ends: Spot[]) => `M${ends.map(onGround).map(keyOf).join(" ")}`;
</script>

<g transform="translate(0 {CLIFF + 9}) {FLAT}">
  <rect class="cast" x={u0} y={v0} width={block.long} height={block.wide} rx="14" />
</g>
<Faces faces={solid("earth", block).slice(0, 2)} />
{#each town.gateways as { gate, shore, out } (gate.address)}<Faces
    faces={pier(shore, out)}
  />{/each}

<g transform={FLAT}>
  <rect class="verge" x={u0} y={v0} width={block.long} height={block.wide} />
  <rect
    class="street"
    x={u0 + VERGE}
    y={v0 + VERGE}
    width={block.long - 2 * VERGE}
    height={block.wide - 2 * VERGE}
    rx="14"
  />
  {#each town.gateways as { gate, shore, out } (gate.address)}
    <path class="road" d="M{shore.u} {shore.v}l{out.u * (SHORE + 1)} {out.v * (SHORE + 1)}" />
  {/each}
  {#each town.districts as { district, lots } (district.id)}
    <g style:--tint={district.colour} data-district={district.id}>
      <path
        class="paved"
        d={lots
          .map((lot) => tile(lot, PITCH))
          .map(({ x, y }) => `M${x} ${y}h${PITCH}v${PITCH}h${-PITCH}z`)
          .join("")}
      />
      <path class="border" d={border(lots).map(line).join("")} />
    </g>
  {/each}
  {#each lotsOf(town.extent) as lot (keyOf(lot))}
    <rect class="lawn" {...tile(lot, LAWN)} rx="7" style:--tint={tints.get(keyOf(lot))} />
  {/each}
  {#each town.houses.slice(1) as { lot, agent } (agent.slug)}
    {const { u, v } = $derived(onGround(lot))}
    <rect class="street" x={u - 9} y={v} width="8" height={LAWN / 2} />
  {/each}
  <rect class="plaza" {...tile(HALL, LAWN + 6)} rx="9" />
  <path class="walk" d="M30 30 {square.u} {square.v}" />
  <circle class="plaza" cx={square.u} cy={square.v} r="39" />
  <circle class="inlay" cx={square.u} cy={square.v} r="34" />
  {#each town.houses.slice(1) as { agent, lot, colour } (agent.slug)}
    {#if town.play?.errands.includes(agent.slug)}
      <path class="trail" d={line(toSquare(lot))} style:--own={colour} data-errand={agent.slug} />
    {/if}
  {/each}
</g>

<style>
  .cast {
    fill: var(--shade);
    fill-opacity: calc(6% + var(--night));
  }

  .street {
    fill: var(--street);
  }

  .road {
    stroke: var(--street);
    stroke-width: 20;
  }

  .verge {
    fill: color-mix(in oklab, var(--grass) 82%, #5f9a4f);
  }

  .lawn {
    fill: color-mix(in oklab, var(--tint, var(--grass)) 17%, var(--grass));
  }

  .paved {
    fill: color-mix(in oklab, var(--tint) 26%, var(--street));
  }

  .border {
    fill: none;
    stroke: color-mix(in oklab, var(--tint) 75%, var(--street));
    stroke-linecap: round;
    stroke-width: 1.5px;
    vector-effect: non-scaling-stroke;
  }

  .plaza {
    fill: var(--plaza);
  }

  .walk {
    stroke: var(--plaza);
    stroke-width: 24;
  }

  .trail {
    fill: none;
    stroke: color-mix(in oklab, var(--own) 80%, var(--ink));
    stroke-dasharray: 0.1 6;
    stroke-linecap: round;
    stroke-width: 2.8;
  }

  .inlay {
    fill: none;
    stroke: var(--street);
    stroke-width: 1.5;
  }
</style>
