<script lang="ts">
  import Handshake from "@lucide/svelte/icons/handshake";
  import { getCity } from "../city/city";
  import Wing from "../city/Wing.svelte";
  import Empty from "../kit/Empty.svelte";
  import Problem from "../kit/Problem.svelte";
  import { clock } from "../kit/words";
  import Moves from "../kit/Moves.svelte";
  import HandoffLink from "./HandoffLink.svelte";
  import { handing, noting } from "./moves";

  const city = getCity();
  const passed = city.live(
    () => Promise.all([city.call("handoff.list", {}), city.call("note.list", {})]),
    ({ type }) => type === "cityChanged",
  );
  const [handoffs, notes] = $derived(passed.value ?? [[], []]);
  const isEmpty = $derived(handoffs.length + notes.length === 0);
  const groups = $derived([
    { title: "Waiting for an answer", list: handoffs.filter(({ status }) => status === "open") },
    { title: "Answered", list: handoffs.filter(({ status }) => status !== "open") },
  ]);
</script>

{#snippet send()}
  {#if city.others.length === 0}
    <a class="button primary" href={city.href("new-agent")}>Add your first agent</a>
  {:else if city.overview.city.writable}
    <div class="moves"><Moves moves={[noting(city), handing(city)]} /></div>
  {/if}
{/snippet}

<Wing action={isEmpty ? undefined : send}>
  <Problem error={passed.error} retry={passed.refresh} />
  {#if passed.value && isEmpty}
    <Empty
      icon={Handshake}
      title="Nothing has been handed over"
      text="When an agent finds something that affects another’s work, it says what it found, what that means and what to do. You see it all here."
      children={send}
    />
  {/if}
  {#each groups.filter(({ list }) => list.length) as { title, list } (title)}
    <section class="stack" aria-label={title}>
      <h2 class="eyebrow">{title}</h2>
      {#each list as handoff (handoff.id)}<HandoffLink {handoff} />{/each}
    </section>
  {/each}
  {#if notes.length > 0}
    <section class="stack" aria-label="Casual notes">
      <h2 class="eyebrow">Casual notes</h2>
      {#each notes as { from, to, text, read, sentAt }, index (notes.length - index)}
        <div class="card stack tight">
          <p class="muted small">
            {city.nameOf(from)} to {city.nameOf(to)} · {clock(sentAt)}{read
              ? ""
              : " · not yet read"}
          </p>
          <p class="typed">{text}</p>
        </div>
      {/each}
    </section>
  {/if}
</Wing>

<style>
  .moves {
    flex: none;
  }
</style>
