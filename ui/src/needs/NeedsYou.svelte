<script lang="ts">
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import { getCity, NOBODY_COLOUR } from "../city/city";
  import CityIcon from "../shortcuts/CityIcon.svelte";
  import Empty from "../kit/Empty.svelte";
  import Problem from "../kit/Problem.svelte";
  import Tile from "../kit/Tile.svelte";
  import { byCity, getInbox } from "./inbox";
  import InCity from "./InCity.svelte";
  import NeedCard from "./NeedCard.svelte";

  const city = getCity();
  const inbox = getInbox();

  const cities = $derived(byCity(inbox.value?.needs ?? [], city.id));
  const answered = (id: string) => inbox.value?.cities.some((one) => one.id === id);
</script>

<!-- The owner may have been away in an editor, mending a file. -->
<svelte:window onfocus={inbox.refresh} />

<div class="scroll">
  <div class="page narrow stack loose">
    <header class="stack tight">
      <h1>Needs you</h1>
      <p class="muted">What cannot go on without you, in all your cities.</p>
    </header>
    <Problem error={inbox.error} retry={inbox.refresh} />

    {#each cities as { key, id, name, needs } (key)}
      {#snippet cards(colour: string)}
        <section class="stack" aria-label="In {name}">
          <h2 class="row">
            {#if id && answered(id)}<CityIcon city={id} />{:else}<Tile {name} {colour} />{/if}
            <span class="clip">{name}</span>
          </h2>
          {#each needs as need (need.id)}<NeedCard {need} />{/each}
        </section>
      {/snippet}
      {#if id === city.id}
        {@render cards(city.overview.city.colour)}
      {:else if id && answered(id)}
        <InCity {id} children={cards} />
      {:else}
        {@render cards(NOBODY_COLOUR)}
      {/if}
    {:else}
      {#if inbox.value}
        <Empty
          icon={CircleCheck}
          title="Nothing is waiting for you"
          text="Requests for permission, committees that need your word, and anything that goes wrong appear here."
        >
          <a class="button" href={city.href("hall")}>Go to the Hall</a>
        </Empty>
      {/if}
    {/each}
  </div>
</div>

<style>
  h2 {
    font-size: 15px;
  }
</style>
