<script lang="ts">
  import type { AgentStatus, Grant } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { shownPath } from "../city/paths";
  import { Attempt } from "../kit/attempt.svelte";
  import Item from "../kit/Item.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { clock, counted } from "../kit/words";
  import { byConcern, PASSAGES, sent } from "./words";

  const FEW = 6;
  const MORE = 50;

  const { agent }: { agent: AgentStatus } = $props();
  const city = getCity();
  const revoking = new Attempt();
  const most = $state({ hosts: FEW, documents: MORE });

  const sum = city.live(
    (ask) => ask("agents.receipts", { agent: agent.slug }),
    (event) =>
      event.type === "entry" && event.agent === agent.slug && event.entry.body.type === "receipt",
  );
  const hosts = $derived(byConcern(sum.value?.hosts ?? []));
  const documents = $derived(sum.value?.documents ?? []);

  const revoke = (grant: Grant) =>
    revoking.run(() => city.call("agents.revoke", { agent: agent.slug, grant }));
</script>

{#snippet more(list: keyof typeof most, count: number)}
  {#if count > most[list]}
    <button class="button small quiet" onclick={() => (most[list] += MORE)}>
      Show more ({count - most[list]})
    </button>
  {/if}
{/snippet}

<section class="stack" aria-label="Receipts">
  <h2 class="eyebrow">What it read and sent</h2>
  <Problem error={revoking.error ?? sum.error} />
  {#if !agent.caged}
    <p class="muted small">With no cage, what it sends is neither stopped nor recorded.</p>
  {/if}
  {#if hosts.length > 0}
    <ul class="plain stack" aria-label="Websites">
      {#each hosts.slice(0, most.hosts) as { host, passage, turns, grant, ...total } (host + passage)}
        <Item
          title={host}
          detail="{PASSAGES[passage].text} in {counted(turns, 'turn')}, {sent(total.sent)}"
        >
          {#if grant}
            <button
              {@attach meant}
              class="button small"
              aria-label="Take back {grant.type === 'host' ? grant.host : host}"
              onclick={() => revoke(grant)}
            >
              Take back
            </button>
          {/if}
        </Item>
      {/each}
    </ul>
    {@render more("hosts", hosts.length)}
  {/if}
  {#if documents.length > 0}
    <details>
      <summary class="small">It has read {counted(documents.length, "document")}</summary>
      <ul class="plain stack tight small" aria-label="Documents read">
        {#each documents.slice(0, most.documents) as { path, turns, lastAt } (path)}
          {const name = $derived(shownPath(city, path, agent.slug))}
          <li>
            <p class="clip" title={name}>{name}</p>
            <p class="muted">{counted(turns, "turn")}, last {clock(lastAt)}</p>
          </li>
        {/each}
      </ul>
      {@render more("documents", documents.length)}
    </details>
  {:else if sum.value && hosts.length === 0}
    <p class="muted small">
      The documents that it reads and the websites that it tries will be here.
    </p>
  {/if}
</section>

<style>
  section :global(.label) {
    overflow-wrap: anywhere;
  }
</style>
