<script lang="ts">
  import type { TrackResult } from "../bus/protocol.generated";
  import { moment } from "../kit/words";
  import { BEST } from "./words";

  const { results, name }: { results: TrackResult[]; name: string } = $props();

  const [TOP, STEP] = [8, 18];
  const FLOOR = TOP + (BEST - 1) * STEP;

  const height = (quality: number) => TOP + (BEST - quality) * STEP;
  const across = (index: number) => `${6 + ((index + 0.5) / results.length) * 94}%`;
  const scores = $derived(results.map(({ quality }) => quality).join(", "));
</script>

<svg width="100%" height={FLOOR + 26} role="img" aria-label="{name}’s scores, in order: {scores}">
  {#each [1, 3, BEST] as quality (quality)}
    <text y={height(quality) + 4}>{quality}</text>
    <line class="rule" x1="5%" x2="100%" y1={height(quality)} y2={height(quality)} />
  {/each}
  {#each results.slice(1) as { quality }, index (index)}
    {const before = $derived(results[index]?.quality ?? quality)}
    <line x1={across(index)} y1={height(before)} x2={across(index + 1)} y2={height(quality)} />
  {/each}
  {#each results as { title, quality, verified, at }, index (index)}
    <circle
      class={{ verified }}
      cx={across(index)}
      cy={height(quality)}
      r={results.length > 40 ? 2 : 4}
    >
      <title>{title}: {quality} of {BEST}, {moment(at)}</title>
    </circle>
  {/each}
  {#if results.length > 1}
    <text x="5%" y={FLOOR + 22}>Earlier</text>
    <text x="100%" y={FLOOR + 22} text-anchor="end">Latest</text>
  {/if}
</svg>
{#if results.some(({ verified }) => !verified)}
  <p class="muted small">A hollow dot is a score that nobody else checked.</p>
{/if}

<style>
  line {
    stroke: var(--accent);
    stroke-opacity: 0.45;
    stroke-width: 2;
  }

  .rule {
    stroke: var(--edge);
    stroke-dasharray: 2 4;
    stroke-width: 1;
  }

  circle {
    fill: var(--card);
    stroke: var(--accent);
    stroke-width: 1.5;
  }

  .verified {
    fill: var(--accent);
  }

  text {
    fill: var(--muted);
    font-size: 12px;
  }
</style>
