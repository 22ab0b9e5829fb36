<script lang="ts">
  import type { Reflection } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";
  import { Live } from "../live/live.svelte";
  import Change from "./Change.svelte";

  const city = getCity();
  const drafts = new Live(() => city.call("amendment.reflect", {}));
  const proposing = new Attempt();

  async function propose({ title, reason, diff, finding }: Reflection) {
    await city.call("amendment.propose", { title, reason, diff, finding }).finally(drafts.refresh);
  }
</script>

<Problem error={proposing.error ?? drafts.error} />
{#each drafts.value ?? [] as draft (draft.finding)}
  <div class="card stack">
    <h3>{draft.title}</h3>
    <p>{draft.reason}</p>
    <Change diff={draft.diff} />
    <div>
      <button class="button primary" onclick={() => proposing.run(() => propose(draft))}>
        Put it to the vote
      </button>
    </div>
  </div>
{/each}
{#if drafts.value?.length === 0}
  <p>
    Past tasks suggest no change. A suggestion appears when one kind of work keeps going badly, or
    keeps going to the wrong agent.
  </p>
{/if}
