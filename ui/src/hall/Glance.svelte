<script lang="ts">
  import { doing, heldUp, presence } from "../agents/words";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import CommitteeLink from "../committee/CommitteeLink.svelte";
  import Stop from "../conversation/Stop.svelte";
  import Elapsed from "../kit/Elapsed.svelte";
  import Pill from "../kit/Pill.svelte";
  import { counted } from "../kit/words";

  const city = getCity();
  const { committees, agents } = $derived(city.overview);
</script>

<aside class="stack" aria-label="At a glance">
  <section class="stack">
    <h2 class="eyebrow">Open committees</h2>
    {#each committees as committee (committee.id)}
      <CommitteeLink {committee} />
    {:else}
      <p class="muted small">None is sitting. When one is, you can follow it from here.</p>
    {/each}
    {#if agents.length > 0 && !city.ownerChairs && city.overview.city.writable}
      <a class="button" href={city.href("new-committee")}>Open a committee</a>
    {/if}
  </section>

  <section class="stack">
    <h2 class="eyebrow">The team</h2>
    {#each agents as agent (agent.slug)}
      <div class="row">
        <Avatar actor={agent.slug} size={32} />
        <div class="grow">
          <a class="label clip" href={city.href("agent", agent.slug)}>{agent.name}</a>
          <p class={["muted small", { clip: !agent.turn?.silentSince && !heldUp(agent) }]}>
            {#if agent.turn?.silentSince}
              {doing(agent, agent.turn)}
            {:else if agent.turn}
              {doing(agent, agent.turn)} · <Elapsed since={agent.turn.startedAt} />
            {:else if heldUp(agent)}
              {heldUp(agent)}
            {:else}
              {counted(agent.mounts.length, "folder")} · {city.roleName(agent.role)}
            {/if}
          </p>
        </div>
        {#if agent.turn}
          <Stop {agent} />
        {:else if agent.trouble}
          <Pill {...presence(agent)} />
        {/if}
      </div>
    {:else}
      <p class="muted small">No agents yet. Each one you add brings what its own folders say.</p>
    {/each}
  </section>
</aside>

<style>
  aside {
    gap: 28px;
  }

  a.label {
    display: block;
    color: inherit;
    text-decoration: none;
  }

  a.label:hover {
    text-decoration: underline;
  }
</style>
