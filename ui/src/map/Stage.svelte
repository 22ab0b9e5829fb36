<script lang="ts">
  import { onScreen } from "./camera";
  import { project, translate } from "./iso";
  import Labels from "./Labels.svelte";
  import { onGround, SQUARE } from "./layout";
  import Scene from "./Scene.svelte";
  import type { Town } from "./town";
  import type { Viewpoint } from "./viewpoint.svelte";

  const { town, viewpoint }: { town: Town; viewpoint: Viewpoint } = $props();
  const { camera, screen, dragging } = $derived(viewpoint);
  let attended = $state<string>();

  function attend({ target }: Event) {
    const link = target instanceof Element ? target.closest<SVGElement>("[data-agent]") : null;
    attended = link?.dataset.agent;
  }

  function follow(event: FocusEvent) {
    if (!(event.target instanceof SVGElement && event.target.matches(":focus-visible"))) return;
    attend(event);
    const house = town.houses.find(({ agent }) => agent.slug === attended);
    viewpoint.reveal(house?.peak ?? project(onGround(town.plot ?? SQUARE)));
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (like any area that scrolls, it takes the arrow keys) -->
<div
  class={["stage", { dragging }]}
  role="group"
  tabindex="0"
  aria-label="Map"
  aria-describedby="map-keys"
  onpointerover={attend}
  onpointerleave={() => (attended = undefined)}
  onfocusin={follow}
  onfocusout={() => (attended = undefined)}
  {@attach viewpoint.steer}
>
  <p id="map-keys" hidden>Arrow keys move the map, plus and minus zoom, and 0 shows it all.</p>
  {#if screen.width > 0}
    <svg class="map-art">
      <g
        transform="{translate(onScreen({ x: 0, y: 0 }, camera, screen))} scale({camera.scale})"
        data-camera
      >
        <Scene {town} />
      </g>
    </svg>
    <Labels {town} {camera} {screen} {attended} />
  {/if}
</div>

<style>
  .stage {
    position: relative;
    flex: 1;
    min-height: 0;
    outline: none;
    cursor: grab;
    touch-action: none;
    -webkit-user-select: none;
    user-select: none;
  }

  .stage:focus-visible::after {
    content: "";
    position: absolute;
    inset: 2px 8px;
    border: 2px solid var(--accent);
    border-radius: var(--radius);
    pointer-events: none;
  }

  .dragging {
    cursor: grabbing;
  }

  /* The drawing runs on under the heading and the buttons. Labels stay clear of them. */
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    overflow: visible;
  }
</style>
