<script lang="ts">
  import type { GetPatch } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Busy from "../kit/Busy.svelte";
  import Problem from "../kit/Problem.svelte";
  import { Live } from "../live/live.svelte";
  import { linesOf } from "./words";

  const MOST = 3000;
  const SIGNS = { added: "+", removed: "−", same: "", gap: "⋯" };

  const { taskId, name, work, path }: GetPatch = $props();
  const city = getCity();
  const live = new Live(() => city.call("worktree.patch", { taskId, name, work, path }));
  const lines = $derived(linesOf(live.value?.text ?? ""));
</script>

<div class="stack tight">
  {#if lines.length > 0}
    <table aria-label="Changes to {path}">
      <thead class="unseen"><tr><th>Line</th><th>Change</th><th>Text</th></tr></thead>
      <tbody>
        {#each lines.slice(0, MOST) as { kind, number, text }, at (at)}
          <tr class={kind}>
            <td class="number">{number}</td>
            <td class="sign">{SIGNS[kind]}</td>
            <td class="typed">{text}</td>
          </tr>
        {/each}
      </tbody>
    </table>
    {#if live.value?.cut || lines.length > MOST}
      <p class="muted small">The rest is too long to show here.</p>
    {/if}
  {:else if live.value}
    <p class="muted small">
      No text has changed. It is empty or not text, or only who may use it has changed.
    </p>
  {:else if live.error}
    <Problem error={live.error} retry={live.refresh} />
  {:else}
    <Busy text="Comparing the two versions" />
  {/if}
</div>

<style>
  div.stack {
    position: relative;
    margin-block: 0 10px;
  }

  table {
    width: 100%;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 8px;
    border-spacing: 0;
    font: 12.5px/1.55 var(--mono);
    tab-size: 4;
  }

  td {
    vertical-align: baseline;
  }

  .number,
  .sign {
    width: 1%;
    padding-inline: 10px 2px;
    color: var(--muted);
    text-align: end;
    white-space: nowrap;
    user-select: none;
  }

  .typed {
    padding-inline: 8px;
    overflow-wrap: anywhere;
  }

  .added {
    background: var(--good-soft);
  }

  .removed {
    background: var(--bad-soft);
  }

  .gap {
    background: var(--sunk);
    color: var(--muted);
  }
</style>
