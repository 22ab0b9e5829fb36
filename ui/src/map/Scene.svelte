<svelte:options namespace="svg" />

<script lang="ts">
  import { getCity } from "../city/city";
  import Building from "./Building.svelte";
  import Faces from "./Faces.svelte";
  import Ground from "./Ground.svelte";
  import { byDepth, project, translate } from "./iso";
  import { keyOf, moved, onGround, SQUARE } from "./layout";
  import { ARCH, gate, park, plot } from "./scenery";
  import Square from "./Square.svelte";
  import type { Town } from "./town";

  const { town }: { town: Town } = $props();
  const city = getCity();

  const standing = $derived(
    [
      ...town.houses.map((house) => ({
        ...onGround(house.lot),
        key: `house ${house.agent.slug}`,
        house,
      })),
      ...town.parks.map((lot) => ({ ...onGround(lot), key: `park ${keyOf(lot)}`, trees: lot })),
      ...town.gateways.map((gateway) => ({
        ...moved(gateway.shore, gateway.out, ARCH),
        key: `gate ${gateway.gate.address}`,
        gateway,
      })),
      { ...onGround(SQUARE), key: "square" },
    ].sort(byDepth),
  );
</script>

<Ground {town} />

{#if town.plot}
  <a href={city.href("new-agent")} aria-label="Room for an agent">
    <g class="plot" transform={translate(project(onGround(town.plot)))}>
      <path d={plot()} />
      <path class="plus" d="M-8 0H8M0-8V8" />
    </g>
  </a>
{/if}

{#each standing as thing (thing.key)}
  {#if "house" in thing}
    <Building house={thing.house} />
  {:else if "trees" in thing}
    <g class="scenery" transform={translate(project(thing))}><Faces faces={park(thing.trees)} /></g>
  {:else if "gateway" in thing}
    {const { name, address } = $derived(thing.gateway.gate)}
    <a href={city.href("roads", address)} aria-label="Road to {name}">
      <g transform={translate(project(thing))} style:--own={city.overview.city.colour}>
        <title>Road to {name} ({address})</title>
        <Faces faces={gate(thing.gateway.out)} />
      </g>
    </a>
  {:else}
    <Square play={town.play} />
  {/if}
{/each}

<style>
  .scenery {
    pointer-events: none;
  }

  .plot {
    fill: var(--card);
    fill-opacity: 0.5;
    stroke: var(--accent);
    stroke-dasharray: 4 3;
    stroke-width: 1.2;
  }

  a:hover .plot {
    fill-opacity: 0.9;
  }

  .plus {
    stroke-dasharray: none;
    stroke-linecap: round;
    stroke-width: 2.5;
  }
</style>
