<script lang="ts">
  import { getCity } from "../city/city";
  import { counted } from "../kit/words";
  import { here } from "../route";
  import Bar from "./Bar.svelte";
  import { isExtended, isLimited, percent } from "./words";

  const city = getCity();
  const { budget } = $derived(city.overview);
</script>

<a
  class="card stack tight"
  href={city.href("usage")}
  aria-current={here().view === "usage" ? "page" : undefined}
>
  <span class="muted small">Usage today</span>
  <span class="muted small">
    {#if isLimited(budget)}
      <strong>{percent(budget.used)}</strong> of the {isExtended(budget) ? "extra" : "budget"}
    {:else}
      <strong>{counted(budget.today.turns, "turn")}</strong>, no limit
    {/if}
  </span>
  {#if isLimited(budget)}<Bar share={budget.used} level={budget.level} />{/if}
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
