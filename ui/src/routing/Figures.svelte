<!-- How each agent was weighed for a task. -->
<script lang="ts">
  import type { Routing } from "../bus/protocol.generated";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import { BEST } from "./words";

  const { routing }: { routing: Routing } = $props();
  const city = getCity();

  const SHOWN = 5;
  let all = $state(false);

  const inPoints = $derived(routing.policy === "bayes");
  const most = $derived(Math.max(inPoints ? BEST : 1, ...routing.scores.map((it) => it.total)));
  const shown = $derived(
    routing.scores.filter((it, rank) => all || rank < SHOWN || it.agent === routing.recommendation),
  );
</script>

<div class="stack">
  <p class="small">{routing.explanation}</p>
  <ul class="plain stack tight">
    {#each shown as { agent, total, eligible, reasons, lessons } (agent)}
      {const chosen = $derived(agent === routing.recommendation)}
      <li>
        <details open={chosen}>
          <summary class="row">
            <Avatar actor={agent} size={20} />
            <span class="label clip name">{city.nameOf(agent)}</span>
            {#if eligible}
              <span class="track grow">
                <span class={{ chosen }} style:width="{(Math.max(0, total) / most) * 100}%"></span>
              </span>
              <span class="figure">{total.toFixed(inPoints ? 2 : 3)}</span>
            {:else}
              <span class="muted small">Cannot take it</span>
            {/if}
          </summary>
          <ul class="plain muted small reasons">
            {#each reasons as reason (reason)}<li>{reason}</li>{/each}
            {#each lessons as lesson, index (lesson)}
              <li>
                <a href={city.href("lessons", lesson)}>
                  {lessons.length === 1 ? "The lesson" : `Lesson ${index + 1}`} that counted
                </a>
              </li>
            {/each}
          </ul>
        </details>
      </li>
    {/each}
  </ul>
  {#if shown.length < routing.scores.length}
    <button class="button small" onclick={() => (all = true)}>
      Show all {routing.scores.length} agents
    </button>
  {/if}
</div>

<style>
  summary {
    min-height: 28px;
    gap: 8px;
  }

  summary::before {
    flex: none;
    margin-right: 2px;
  }

  .name {
    width: min(9em, 35%);
  }

  .track {
    display: flex;
    height: 8px;
    border-radius: 4px;
    background: var(--sunk);
  }

  .track span {
    border-radius: inherit;
    background: var(--edge);
  }

  .track .chosen {
    background: var(--accent);
  }

  .figure {
    flex: none;
    font-variant-numeric: tabular-nums;
  }

  ul.reasons {
    padding: 2px 0 6px 45px;
  }
</style>
