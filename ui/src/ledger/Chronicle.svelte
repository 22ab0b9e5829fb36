<script lang="ts">
  import ScrollText from "@lucide/svelte/icons/scroll-text";
  import { getCity, OWNER } from "../city/city";
  import Wing from "../city/Wing.svelte";
  import Empty from "../kit/Empty.svelte";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";
  import ChronicleDay from "./ChronicleDay.svelte";
  import LedgerFaults from "./LedgerFaults.svelte";
  import LedgerPlace from "./LedgerPlace.svelte";
  import ReportForm from "./ReportForm.svelte";
  import { byDay } from "./words";

  const PAGE = 100;
  const MOST = 5000;

  const city = getCity();
  const wanted = $state({ actor: "", words: "", limit: PAGE });
  const chronicle = city.live((ask) =>
    ask("ledger.chronicle", { ...wanted, actor: wanted.actor || undefined }),
  );
  const ledger = city.live((ask) => ask("ledger.status", {}));
  let reporting = $state(false);
  let placing = $state(false);

  const isNarrowed = $derived(Boolean(wanted.actor || wanted.words));
  const lines = $derived(chronicle.value?.lines);

  function want(change: Partial<typeof wanted>) {
    Object.assign(wanted, { limit: PAGE }, change);
    void chronicle.refresh();
  }
</script>

{#snippet actions()}
  <button class="button quiet" onclick={() => (placing = true)}>Where it is kept…</button>
  {#if lines?.length || isNarrowed}
    <button class="button primary" onclick={() => (reporting = true)}>Save a report…</button>
  {/if}
{/snippet}

<Wing action={actions}>
  <Problem error={chronicle.error} retry={chronicle.refresh} />
  {#if ledger.value}<LedgerFaults ledger={ledger.value} />{/if}
  {#if lines?.length === 0 && !isNarrowed}
    <Empty
      icon={ScrollText}
      title="Nothing has happened yet"
      text="Every task, lesson and vote gets a line here."
    >
      <a class="button primary" href={city.href("tasks")}>Go to the tasks</a>
    </Empty>
  {:else if lines}
    <div class="row" role="search">
      <input
        class="input grow"
        type="search"
        aria-label="Find in the history"
        placeholder="Find in the history"
        oninput={({ currentTarget }) => want({ words: currentTarget.value })}
      />
      <select
        class="input"
        aria-label="Done by"
        onchange={({ currentTarget }) => want({ actor: currentTarget.value })}
      >
        <option value="">Everyone</option>
        <option value={OWNER}>You</option>
        {#each city.others as agent (agent.slug)}
          <option value={agent.slug}>{agent.name}</option>
        {/each}
      </select>
    </div>
    {#each byDay(lines) as [day, held] (day)}
      <ChronicleDay {day} lines={held} />
    {:else}
      <p class="muted" role="status">No line matches.</p>
    {/each}
    {#if chronicle.value?.more && wanted.limit < MOST}
      <div>
        <button class="button" onclick={() => want({ limit: wanted.limit * 2 })}>
          Show earlier
        </button>
      </div>
    {:else if chronicle.value?.more}
      <p class="muted">Search to find what came before this.</p>
    {/if}
  {/if}
</Wing>

<Modal bind:open={reporting} title="Save a report"><ReportForm /></Modal>

<Modal bind:open={placing} title="Where the history is kept" wide>
  {#if ledger.value}<LedgerPlace ledger={ledger.value} />{/if}
</Modal>

<style>
  select {
    width: 12rem;
  }
</style>
