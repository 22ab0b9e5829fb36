<script lang="ts">
  import { getCity } from "../city/city";
  import { here } from "../route";
  import Bar from "./Bar.svelte";
  import { amount, brief, figure, isExtended, tightest } from "./words";

  const city = getCity();
  const { budget } = $derived(city.overview);
  const measure = $derived(tightest(budget));
  const limit = $derived(budget.limits[measure]);
</script>

<a
  class="card stack tight"
  href={city.href("usage")}
  aria-current={here().view === "usage" ? "page" : undefined}
>
  <span class="muted small">Usage today</span>
  <span class="muted small">
    <strong title={figure(budget.today, measure)}>{brief(budget.today, measure)}</strong>
    {#if limit && !isExtended(budget)}of {amount(measure, limit)}{/if}
    {measure === "cost" ? "estimated" : measure}
  </span>
  {#if limit}<Bar share={budget.used} level={budget.level} />{/if}
</a>

<style>
  a.stack {
    gap: 1px;
    padding: 8px 12px 11px;
  }

  span:last-of-type {
    margin-bottom: 2px;
  }

  a[aria-current] {
    border-color: var(--accent);
  }

  strong {
    color: var(--ink);
    font-size: 14px;
  }
</style>
