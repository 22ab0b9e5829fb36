<script lang="ts">
  import type { Snippet } from "svelte";
  import type { CityMap } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { plainly } from "../kit/plainly";
  import { counted, fileName, plain } from "../kit/words";

  const { map, children }: { map?: CityMap; children: Snippet } = $props();
  const city = getCity();
  const { agents, committees } = $derived(city.overview);

  const title = $derived(map?.goal ? plain(map.goal) : city.overview.city.name);
  const summary = $derived.by(() => {
    if (agents.length === 0) {
      return "No agents yet. Each one you add gets a building here, and a crate for each of its folders.";
    }
    const working = city.everyone.filter(({ presence }) => presence === "working").length;
    const parts = [
      counted(agents.length, "agent"),
      working > 0 && `${working} at work`,
      committees.length > 0 && `${counted(committees.length, "decision")} open`,
    ];
    return parts.filter(Boolean).join(" · ");
  });
</script>

<header class="stack">
  <div class="top row">
    <div class="grow">
      <p class="eyebrow">{map?.goal ? "Goal" : "Your city"}</p>
      <h2 {title}>{title}</h2>
      <p class="muted">{summary}</p>
    </div>
    {@render children()}
  </div>
  {#if map && map.faults.length > 0}
    <details class="card warn small">
      <summary>Part of the map could not be read</summary>
      <ul class="plain stack tight">
        {#each map.faults as { path, line, message }, index (index)}
          <li>
            <strong title={path}>{fileName(path)}{line ? `, line ${line}` : ""}:</strong>
            {plainly(message)}
          </li>
        {/each}
        <li class="muted">The files are in {city.overview.city.path}. The city works as usual.</li>
      </ul>
    </details>
  {/if}
</header>

<style>
  header {
    position: relative;
    z-index: 1;
    padding: 22px var(--gutter) 12px;
    background: linear-gradient(var(--paper) calc(100% - 16px), transparent);
  }

  .top {
    align-items: start;
  }

  h2 {
    display: -webkit-box;
    overflow: hidden;
    margin-block: 1px 2px;
    font-size: clamp(19px, 4cqw, 25px);
    font-weight: 700;
    letter-spacing: -0.02em;
    line-height: 1.25;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }

  details.card {
    max-height: 30vh;
    overflow-y: auto;
    padding: 6px 12px;
  }
</style>
