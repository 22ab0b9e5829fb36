<script lang="ts">
  import type { ChronicleLine } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { hrefOf } from "../city/matters";
  import { shownPath } from "../city/paths";
  import Pill from "../kit/Pill.svelte";
  import Tile from "../kit/Tile.svelte";
  import { hour } from "../kit/words";
  import { noteOf, phrase } from "./words";

  const { day, lines }: { day: string; lines: ChronicleLine[] } = $props();
  const city = getCity();
  const names = {
    agent: (word: string) => (city.agent(word) ?? city.removed(word))?.name,
    holder: (slug: string) => city.nameOf(slug),
    path: (written: string) => shownPath(city, written),
  };
</script>

<section class="stack" aria-label={day}>
  <h2 class="eyebrow">{day}</h2>
  <ol class="plain card">
    {#each lines as line (line.seq)}
      {const { words, name } = $derived(phrase(line))}
      {const note = $derived(noteOf(line, names))}
      {const who = $derived(
        line.imported && line.actor === "core" ? "Someone" : city.nameOf(line.actor),
      )}
      <li class="row">
        <Tile name={who} colour={city.colourOf(line.actor)} />
        <div class="grow">
          <p class="typed">
            <span class="label">{who}</span>
            {words}
            {#if name && line.matter}<a href={hrefOf(city, line.matter)}>{name}</a>{/if}
          </p>
          {#if note && note !== name}
            <p class="muted small typed">{note}</p>
          {/if}
        </div>
        {#if line.imported}<Pill text="Added outside City Hall" tone="warn" />{/if}
        <time class="muted small" datetime={line.at}>{hour(line.at)}</time>
      </li>
    {/each}
  </ol>
</section>

<style>
  ol.card {
    padding: 0 16px;
  }

  li {
    padding: 10px 0;
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  p {
    white-space: normal;
  }

  time {
    white-space: nowrap;
  }
</style>
