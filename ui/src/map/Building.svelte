<svelte:options namespace="svg" />

<script lang="ts">
  import { folderName } from "../city/agents";
  import Faces from "./Faces.svelte";
  import { FLAT, project, translate } from "./iso";
  import { onGround } from "./layout";
  import { crate, garden, sortOf, stacked } from "./scenery";
  import { CRATE_WORDS, describe, type House } from "./town";

  const { house }: { house: House } = $props();
  const { agent, lot, style, shape, origin, state, calls } = $derived(house);

  const centre = $derived(translate(project(onGround(lot))));
  const crates = $derived(stacked(agent.mounts, style === "hall" ? 11 : 0));
</script>

<a
  href={house.href}
  class={[state.tone, { awake: agent.turn }]}
  aria-label={describe(house)}
  data-agent={agent.slug}
  data-style={style}
  style:--own={house.colour}
>
  <rect class="kerb" transform="{centre} {FLAT}" x="-44" y="-44" width="88" height="88" rx="8" />
  <g transform={translate(origin)} data-building>
    <title>{describe(house)}</title>
    <Faces faces={shape.faces} />
  </g>
  <g transform={centre}>
    {#each crates as { thing: mount, block } (mount.name)}
      <g data-crate={sortOf(mount)}>
        <title>{folderName(agent, mount.name)}: {CRATE_WORDS[sortOf(mount)]}</title>
        <Faces faces={crate(sortOf(mount), block)} />
      </g>
    {/each}
    {#if style !== "hall"}<Faces faces={garden(lot, crates.length)} />{/if}
  </g>
  {#if calls}
    <g class="pin" transform={translate({ x: origin.x, y: origin.y - shape.top })}>
      <path d="M0 3-6.2-5.2a8.2 8.2 0 1 1 12.4 0z" />
      <path
        class="mark"
        d={state.tone === "bad" ? "m-2.7-13.2 5.4 5.4m0-5.4-5.4 5.4" : "M0-14.6v4.4m0 3.4v.1"}
      />
    </g>
  {/if}
</a>

<style>
  a {
    outline: none;
  }

  .kerb {
    fill: none;
    stroke-width: 2;
  }

  .warn {
    --signal: var(--warn-line);
  }

  .bad {
    --signal: #d4455a;
  }

  a:is(:hover, :focus-visible) .kerb {
    fill: var(--accent);
    fill-opacity: 0.14;
    stroke: var(--accent);
  }

  a:focus-visible .kerb {
    stroke-width: 3px;
    vector-effect: non-scaling-stroke;
  }

  .pin {
    fill: var(--signal);
    stroke: var(--card);
  }

  .mark {
    stroke: #fff;
    stroke-linecap: round;
    stroke-width: 2;
  }

  .warn .mark {
    stroke: #3a2403;
  }
</style>
