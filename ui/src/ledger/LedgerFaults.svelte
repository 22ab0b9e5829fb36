<script lang="ts">
  import type { LedgerStatus } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Explained from "../kit/Explained.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";

  const { ledger }: { ledger: LedgerStatus } = $props();
  const city = getCity();
  const doing = new Attempt();
</script>

{#each ledger.editedCards as citizen (citizen)}
  <div class="card warn row">
    <div class="grow">
      <p class="label">The strengths of {city.nameOf(citizen)} were changed outside City Hall</p>
      <p class="small">
        Its new ratings are in use. <a href={city.href("records", citizen)}>Look at them</a>, and
        accept them if they are right.
      </p>
    </div>
    <button
      {@attach meant}
      class="button"
      onclick={() => doing.run(() => city.call("ledger.stamp", { citizen }))}
    >
      Accept the ratings
    </button>
  </div>
{/each}
{#each ledger.faults as { path, line, message } (path)}
  <div class="card warn row">
    <div class="grow">
      <p class="label">One of the history’s files is left as it is, until it is mended</p>
      <div class="small"><Explained what={message} /></div>
      <p class="muted small typed">{path}{line ? `, line ${line}` : ""}</p>
    </div>
    <button
      class="button"
      onclick={() => doing.run(() => city.call("ledger.sync", { whole: true }))}
    >
      Look again
    </button>
  </div>
{/each}
<Problem error={doing.error} />
