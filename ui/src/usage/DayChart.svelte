<script lang="ts">
  import type { Usage } from "../bus/protocol.generated";
  import { amount, calendar, dayName, figure, leftOut, NAMES, type Measure } from "./words";

  const { usage, drawn }: { usage: Usage; drawn: Measure } = $props();

  const TOP = 22;
  const FLOOR = 112;

  const days = $derived(calendar(usage.byDay, usage.days, new Date()));
  const most = $derived(Math.max(0, ...usage.byDay.map((spend) => spend[drawn] ?? 0)));
  const across = (slots: number) => `${(slots / days.length) * 100}%`;
</script>

<svg width="100%" height={FLOOR + 20} role="img" aria-label="{NAMES[drawn]} on each day">
  {#if most > 0}
    <text y={TOP - 7}>{amount(drawn, most)}</text>
    <line x2="100%" y1={TOP} y2={TOP} stroke-dasharray="2 4" />
  {/if}
  {#each days as { day, spend }, index (day)}
    {#if spend}
      {const value = $derived(spend[drawn])}
      {const height = $derived(value ? Math.max(2, (value / most) * (FLOOR - TOP)) : 0)}
      <g>
        <title>{dayName(day)}: {figure(spend, drawn)}</title>
        {#if value === null}
          <text x={across(index + 0.5)} y={FLOOR - 5} text-anchor="middle">?</text>
        {:else}
          <rect x={across(index + 0.15)} y={FLOOR - height} width={across(0.7)} {height} rx="2" />
          {#if leftOut(spend, drawn) > 0}
            <text x={across(index + 0.5)} y={FLOOR - height - 4} text-anchor="middle">+</text>
          {/if}
        {/if}
      </g>
    {/if}
  {/each}
  <line x2="100%" y1={FLOOR} y2={FLOOR} />
  {#if days[0]}<text y={FLOOR + 17}>{dayName(days[0].day)}</text>{/if}
  <text x="100%" y={FLOOR + 17} text-anchor="end">Today</text>
</svg>
{#if leftOut(usage.total, drawn) > 0}
  <p class="muted small">“?” marks a day that is unknown, and “+” one that is known in part.</p>
{/if}

<style>
  rect {
    fill: var(--accent);
  }

  line {
    stroke: var(--edge);
  }

  text {
    fill: var(--muted);
    font-size: 12px;
  }
</style>
