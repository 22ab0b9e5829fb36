<script lang="ts">
  import type { Access, Kind } from "../../bus/protocol.generated";
  import { building } from "../../map/buildings";
  import Faces from "../../map/Faces.svelte";
  import { FLAT, project, translate } from "../../map/iso";
  import { crate, stacked } from "../../map/scenery";
  import { SETBACK } from "../../map/town";

  /** The agent's lot, as the map will draw it. */
  type Props = { kind: Kind; colour: string; folders: { access: Access }[] };
  const { kind, colour, folders }: Props = $props();
</script>

<svg class="map-art" viewBox="-78 -84 156 130" aria-hidden="true" style:--own={colour}>
  <rect transform={FLAT} x="-44" y="-44" width="88" height="88" rx="8" fill="var(--grass)" />
  <g class="awake" transform={translate(project(SETBACK))}>
    <Faces faces={building(kind, 0).faces} />
  </g>
  {#each stacked(folders, 0) as { thing, block }, index (index)}
    <Faces faces={crate(thing.access, block)} />
  {/each}
</svg>

<style>
  svg {
    width: 100%;
    max-height: 30vh;
  }
</style>
