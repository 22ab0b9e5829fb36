<script lang="ts">
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import CommitteeLink from "../committee/CommitteeLink.svelte";
  import PermissionCard from "../conversation/PermissionCard.svelte";
  import Trouble from "../conversation/Trouble.svelte";
  import Working from "../conversation/Working.svelte";
  import Empty from "../kit/Empty.svelte";
  import ChainCard from "./ChainCard.svelte";

  const city = getCity();
  const { permissions, chains, committees, stalled, troubled, faults, count } = $derived(
    city.needs,
  );
</script>

<div class="scroll">
  <div class="page narrow stack loose">
    <h1>Needs you</h1>

    {#if count === 0}
      <Empty
        icon={CircleCheck}
        title="Nothing is waiting for you"
        text="Requests for permission, committees that need your word, and anything that goes wrong appear here."
      >
        <a class="button" href={city.href("hall")}>Go to the Hall</a>
      </Empty>
    {/if}

    {#if permissions.length > 0}
      <section class="stack">
        <h2 class="eyebrow">Asking permission</h2>
        {#each permissions as permission (permission.id)}<PermissionCard {permission} />{/each}
      </section>
    {/if}

    {#if chains.length > 0}
      <section class="stack">
        <h2 class="eyebrow">Long exchanges</h2>
        {#each chains as chain (chain.envelopeId)}<ChainCard {chain} />{/each}
      </section>
    {/if}

    {#if committees.length > 0}
      <section class="stack">
        <h2 class="eyebrow">Committees waiting for you</h2>
        {#each committees as committee (committee.id)}<CommitteeLink {committee} />{/each}
      </section>
    {/if}

    {#if stalled.length > 0}
      <section class="stack">
        <h2 class="eyebrow">Agents that have gone silent</h2>
        {#each stalled as agent (agent.slug)}<Working {agent} />{/each}
      </section>
    {/if}

    {#if troubled.length > 0}
      <section class="stack">
        <h2 class="eyebrow">Agents in trouble</h2>
        {#each troubled as agent (agent.slug)}
          <div class="card stack">
            <h3 class="row"><Avatar actor={agent.slug} /> {agent.name} could not finish</h3>
            <Trouble {agent}>
              <a class="button" href={city.href("agent", agent.slug)}>Go to {agent.name}</a>
            </Trouble>
          </div>
        {/each}
      </section>
    {/if}

    {#if faults.length > 0}
      <section class="stack">
        <h2 class="eyebrow">Files that cannot be used</h2>
        {#each faults as { path, line, message }, index (index)}
          <div class="card stack tight">
            <p class="label">{message}</p>
            <p>
              <code>{path}</code>{#if line !== null}, line {line}{/if}
            </p>
            <p class="muted small">
              It is left as it is. Mend it, or put back a copy from a backup.
            </p>
          </div>
        {/each}
      </section>
    {/if}
  </div>
</div>
