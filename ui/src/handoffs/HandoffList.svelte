<script lang="ts">
  import Handshake from "@lucide/svelte/icons/handshake";
  import Cited from "../citations/Cited.svelte";
  import { provideCitations } from "../citations/steps";
  import { getCity } from "../city/city";
  import Wing from "../city/Wing.svelte";
  import Empty from "../kit/Empty.svelte";
  import More from "../kit/More.svelte";
  import Problem from "../kit/Problem.svelte";
  import { clock } from "../kit/words";
  import Moves from "../kit/Moves.svelte";
  import HandoffLink from "./HandoffLink.svelte";
  import { handing, noting } from "./moves";

  const city = getCity();
  provideCitations(() => "handoff:notes");
  const groups = [true, false].map((open) => ({
    title: open ? "Waiting for an answer" : "Answered",
    list: city.pages((ask, limit) => ask("handoff.list", { open, limit })),
  }));
  const noted = city.pages((ask, limit) => ask("note.list", { limit }));
  const notes = $derived(noted.items ?? []);
  const lists = [...groups.map(({ list }) => list), noted];
  const isEmpty = $derived(lists.every(({ items }) => !items?.length));
</script>

{#snippet send()}
  {#if city.others.length === 0}
    <a class="button primary" href={city.href("new-agent")}>Add your first agent</a>
  {:else if city.overview.city.writable}
    <div class="moves"><Moves moves={[noting(city), handing(city)]} /></div>
  {/if}
{/snippet}

<Wing action={isEmpty ? undefined : send}>
  {#if isEmpty}<Problem
      error={noted.error}
      retry={() => lists.forEach((it) => it.refresh())}
    />{/if}
  {#if isEmpty && lists.every(({ items }) => items)}
    <Empty
      icon={Handshake}
      title="Nothing has been handed over"
      text="When an agent finds something that affects another’s work, it says what it found, what that means and what to do. You see it all here."
      children={send}
    />
  {/if}
  {#each groups.filter(({ list }) => list.items?.length) as { title, list } (title)}
    <section class="stack" aria-label={title}>
      <h2 class="eyebrow">{title}</h2>
      {#each list.items ?? [] as handoff (handoff.id)}<HandoffLink {handoff} />{/each}
      <More of={list} />
    </section>
  {/each}
  {#if notes.length > 0}
    <section class="stack" aria-label="Notes">
      <h2 class="eyebrow">Notes</h2>
      {#each notes as { from, to, text, read, sentAt }, index (index)}
        <div class="card stack tight">
          <p class="muted small">
            {city.nameOf(from)} to {city.nameOf(to)} · {clock(sentAt)}{read
              ? ""
              : " · not yet read"}
          </p>
          <Cited {text} by={from} />
        </div>
      {/each}
      <More of={noted} />
    </section>
  {/if}
</Wing>

<style>
  .moves {
    flex: none;
  }
</style>
