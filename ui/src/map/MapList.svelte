<script lang="ts">
  import type { Gate } from "../bus/protocol.generated";
  import { doing, heldUp, KINDS } from "../city/agents";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import Stop from "../city/Stop.svelte";
  import Uncaged from "../city/Uncaged.svelte";
  import CommitteeLink from "../committee/CommitteeLink.svelte";
  import Elapsed from "../kit/Elapsed.svelte";
  import Pill from "../kit/Pill.svelte";
  import { capitalised } from "../kit/words";
  import { play } from "./play";
  import { folders, record, type House, type Town } from "./town";

  const { town, gates }: { town: Town; gates: Gate[] } = $props();
  const city = getCity();

  const kindOf = ({ style }: House) => KINDS.find(({ value }) => value === style)?.label;
  const livingIn = (id?: string) => town.houses.filter(({ district }) => district?.id === id);
</script>

{#snippet group(title: string, houses: House[])}
  <section class="stack" aria-label={title}>
    <h3 class="eyebrow">{title}</h3>
    <ul class="plain card">
      {#each houses as house (house.agent.slug)}
        {const { agent } = $derived(house)}
        {const held = $derived(heldUp(agent))}
        <li class="row">
          <Avatar actor={agent.slug} size={32} />
          <div class="grow">
            <div class="row">
              <a class="label clip grow" href={house.href}>{agent.name}</a>
              {#if agent.turn}<Stop {agent} />{/if}
              <Uncaged {agent} />
              <Pill {...house.state} />
            </div>
            <p class="muted small">
              {kindOf(house) ?? "Town hall"} · {folders(agent)} · {record(house)}
            </p>
            {#if agent.turn}
              <p class="small">
                {capitalised(doing(agent, agent.turn))} · <Elapsed since={agent.turn.startedAt} />
              </p>
            {:else if held}
              <p class="small">{capitalised(held)}</p>
            {/if}
          </div>
        </li>
      {/each}
    </ul>
  </section>
{/snippet}

<div class="scroll">
  <div class="list stack loose">
    {#if city.overview.committees.length > 0}
      <section class="stack" aria-label="Open committees">
        <h3 class="eyebrow">Open committees</h3>
        {#each city.overview.committees as committee (committee.id)}
          <CommitteeLink {committee} />
          {#if committee.status === "collecting"}
            <p class="muted small">Views: {play(committee).phase}</p>
          {/if}
        {/each}
      </section>
    {/if}
    {@render group("The team", livingIn())}
    {#each town.districts as { district } (district.id)}
      {@render group(district.name, livingIn(district.id))}
    {/each}
    {#if gates.length > 0}
      <section class="stack" aria-label="Roads">
        <h3 class="eyebrow">Roads</h3>
        <ul class="plain card">
          {#each gates as { name, address } (address)}
            <li>
              <a class="label" href={city.href("roads", address)}>Road to {name}</a>
              <span class="muted">{address}</span>
            </li>
          {/each}
        </ul>
      </section>
    {/if}
  </div>
</div>

<style>
  .list {
    max-width: 820px;
    padding: 12px var(--gutter) 20px;
  }

  section {
    gap: 8px;
  }

  ul.card {
    padding: 0 14px;
  }

  li {
    padding-block: 10px;
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  a {
    display: block;
    color: inherit;
    text-decoration: none;
  }

  a:hover {
    text-decoration: underline;
  }
</style>
