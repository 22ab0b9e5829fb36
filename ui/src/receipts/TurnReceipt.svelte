<script lang="ts">
  import type { Receipt, Slug } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { shownPath } from "../city/paths";
  import Pill from "../kit/Pill.svelte";
  import { byConcern, gist, PASSAGES, sent } from "./words";

  type Props = { agent: Slug; receipt: Receipt; onopen: (path: string) => void };
  const { agent, receipt, onopen }: Props = $props();
  const city = getCity();
</script>

<details class="muted small">
  <summary>{gist(receipt)}</summary>
  <ul class="plain stack tight" aria-label="Receipt">
    {#each receipt.documents as path (path)}
      {const name = $derived(shownPath(city, path, agent))}
      <li class="row">
        <Pill text="Read" tone="plain" />
        <button class="clip" title={name} onclick={() => onopen(path)}>{name}</button>
      </li>
    {/each}
    {#each byConcern(receipt.hosts) as visit (visit.host + visit.passage)}
      <li class="row">
        <Pill {...PASSAGES[visit.passage]} />
        <span class="grow host">{visit.host}</span>
        <span>{sent(visit.sent)}</span>
      </li>
    {/each}
    {#if receipt.cutShort}<li>There were more than a receipt can name.</li>{/if}
  </ul>
</details>

<style>
  summary {
    width: fit-content;
  }

  ul {
    margin-top: 6px;
  }

  button {
    color: var(--accent);
  }

  /* The end of a host's name says whose it is, so that is never cut off. */
  .host {
    overflow-wrap: anywhere;
  }
</style>
