<script lang="ts">
  import type { Actor, Motion } from "../bus/protocol.generated";
  import CitedMarkdown from "../citations/CitedMarkdown.svelte";
  import { getCity, OWNER } from "../city/city";
  import { LAPSE } from "../committee/words";
  import Pill from "../kit/Pill.svelte";
  import Tile from "../kit/Tile.svelte";
  import type { Badge } from "../kit/words";
  import { BALLOT, roleIn, STANCE } from "./words";

  type Said = { role: string; by: Actor; badge: Badge; text: string };

  const { motion }: { motion: Motion } = $props();
  const city = getCity();

  const nameOf = (role: string) => roleIn(motion, role)?.name ?? role;
  const part = (title: string, round: number | null, said: Said[]) => ({
    title,
    said,
    silences: motion.silences.filter((it) => it.round === round),
  });

  const parts = $derived.by(() => {
    const speeches = motion.speeches.map((it) => ({ ...it, badge: STANCE[it.stance] }));
    const votes = motion.votes.map((it) => ({ ...it, badge: BALLOT[it.vote], text: it.reason }));
    const rounds = Array.from({ length: motion.round }, (_, index) => index + 1).map((round) =>
      part(
        `Round ${round}`,
        round,
        speeches.filter((it) => it.round === round),
      ),
    );
    return [...rounds, part("Votes", null, votes)];
  });
</script>

{#each parts.filter((it) => it.said.length + it.silences.length) as { title, said, silences } (title)}
  <section class="stack" aria-label={title}>
    <h2 class="eyebrow">{title}</h2>
    {#each said as { role, by, badge, text }, index (index)}
      <article class="card stack">
        <header class="row">
          <Tile name={nameOf(role)} colour={city.colourOf(role)} />
          <h3 class="grow">
            {nameOf(role)}
            {#if by !== role}
              <span class="muted small">spoken by {by === OWNER ? "you" : city.nameOf(by)}</span>
            {/if}
          </h3>
          <Pill {...badge} />
        </header>
        <CitedMarkdown {text} {by} />
      </article>
    {/each}
    {#each silences as { role, why } (role)}
      <p class="muted small">It went on without {nameOf(role)} · {LAPSE[why]}</p>
    {/each}
  </section>
{/each}

<style>
  article {
    gap: 8px;
  }

  span {
    margin-left: 4px;
    font-weight: 400;
  }
</style>
