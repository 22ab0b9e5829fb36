<script lang="ts">
  import { on } from "svelte/events";
  import { createSubscriber } from "svelte/reactivity";
  import { getCity } from "../city/city";
  import { onScreen, type Camera, type Size } from "./camera";
  import { HEIGHT, place, type Measure } from "./labels";
  import { sights, signs } from "./signs";
  import type { Town } from "./town";

  type Props = { town: Town; camera: Camera; screen: Size; attended?: string };
  const { town, camera, screen, attended }: Props = $props();
  const city = getCity();

  /** The padding, border and dot, and a little for rounding. */
  const AROUND = 35;
  const WIDEST_NAME = 136;

  // Without the hint, WebKit sets up the graphics card for a canvas that is never drawn on.
  const ruler = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const watchFonts = createSubscriber((update) => on(document.fonts, "loadingdone", update));

  function width(text: string, weight: number): number {
    if (!ruler) return WIDEST_NAME;
    ruler.font = `${weight} 12px "Inter Variable", system-ui, sans-serif`;
    return Math.ceil(ruler.measureText(text).width);
  }

  const measure: Measure = ({ name, note }, noted) =>
    AROUND + Math.min(width(name, 600), WIDEST_NAME) + (noted && note ? 6 + width(note, 500) : 0);

  function arrange(attended?: string) {
    watchFonts();
    const labels = signs(town, city, camera.scale, attended).map((label) => ({
      ...label,
      anchors: label.anchors.map((it) => ({ ...it, ...onScreen(it, camera, screen) })),
    }));
    const clear = sights(town).map((sight) => ({
      ...sight,
      ...onScreen(sight, camera, screen),
      width: sight.width * camera.scale,
      height: sight.height * camera.scale,
    }));
    return place(labels, clear, screen, measure);
  }

  // Nothing moves under the pointer for the sake of a label that is already there.
  const usual = $derived(arrange());
  const hidden = $derived(
    attended && !usual.some(({ label }) => label.key === `agent ${attended}`),
  );
  const placed = $derived(hidden ? arrange(attended) : usual);
</script>

<!-- The drawing's own links say all this, to the keyboard and to screen readers. -->
<div aria-hidden="true" style:--height="{HEIGHT}px">
  {#each placed as { label, noted, side, tail, x, y, width } (label.key)}
    <a
      class={["sign", label.sort, label.tone, side, { passing: hidden }]}
      href={label.href}
      tabindex="-1"
      title={label.name}
      data-sign={label.key}
      style:translate="{x}px {y}px"
      style:width="{width}px"
      style:--tail="{tail}px"
      style:--dot={label.colour}
    >
      <span class="dot"></span>
      <bdi class="clip">{label.name}</bdi>
      {#if noted && label.note}<span class="note">{label.note}</span>{/if}
    </a>
  {/each}
</div>

<style>
  .sign {
    --dot: var(--edge);
    --back: var(--card);
    --rim: color-mix(in srgb, var(--edge) 42%, var(--card));

    position: absolute;
    top: 0;
    left: 0;
    display: flex;
    align-items: center;
    gap: 6px;
    height: var(--height);
    padding-inline: 9px 8px;
    border: 1px solid var(--rim);
    border-radius: 12px;
    background: var(--back);
    box-shadow: 0 1px rgb(30 24 10 / 0.08);
    color: var(--ink);
    font-size: 12px;
    font-weight: 600;
    text-decoration: none;
    white-space: nowrap;
  }

  @media (prefers-color-scheme: dark) {
    .sign {
      --back: var(--sunk);
    }
  }

  .sign[href]:hover {
    --rim: var(--accent);
  }

  .passing {
    pointer-events: none;
  }

  .sign:not(.district)::after {
    content: "";
    position: absolute;
    left: calc(var(--tail) - 4.5px);
    width: 6px;
    height: 6px;
    border: solid var(--rim);
    border-width: 0 1px 1px 0;
    background: var(--back);
  }

  .above::after {
    bottom: -4px;
    rotate: 45deg;
  }

  .below::after {
    top: -4px;
    rotate: 225deg;
  }

  .dot {
    flex: none;
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: var(--dot);
  }

  .note {
    flex: none;
    color: var(--text, var(--muted));
    font-weight: 500;
  }

  .accent {
    --dot: var(--accent);
    --text: var(--accent);
  }

  .good {
    --dot: var(--good);
    --text: var(--good);
  }

  .warn {
    --dot: var(--warn-line);
    --text: var(--warn);
    --back: var(--warn-soft);
    --rim: var(--warn-line);
  }

  .bad {
    --dot: var(--bad);
    --text: var(--bad);
    --back: var(--bad-soft);
    --rim: var(--bad);
  }

  .district {
    --back: oklch(from var(--dot) 0.46 min(c, 0.13) h);
    --rim: var(--back);

    border-radius: 6px;
    color: #fff;
  }

  .district .dot {
    border-radius: 1px;
    background: #fff;
    opacity: 0.75;
    rotate: 45deg;
    scale: 0.85;
  }

  /* At rest, a ring in its building's colour says whose label it is. */
  .agent.plain .dot {
    border: 2px solid var(--dot);
    background: none;
    scale: 1.15;
  }

  .gate .dot {
    border: solid var(--muted);
    border-width: 2px 2px 0;
    border-radius: 3px 3px 0 0;
    background: none;
  }
</style>
