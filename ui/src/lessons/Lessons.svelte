<script lang="ts">
  import Lightbulb from "@lucide/svelte/icons/lightbulb";
  import type { Guardrail, Lesson } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Wing from "../city/Wing.svelte";
  import Empty from "../kit/Empty.svelte";
  import Modal from "../kit/Modal.svelte";
  import More from "../kit/More.svelte";
  import Problem from "../kit/Problem.svelte";
  import { withSought } from "../live/pages.svelte";
  import GuardrailCard from "./GuardrailCard.svelte";
  import GuardrailForm from "./GuardrailForm.svelte";
  import LessonCard from "./LessonCard.svelte";
  import LessonForm from "./LessonForm.svelte";

  const { id }: { id?: string } = $props();
  const city = getCity();

  let filing = $state(false);
  let adding = $state(false);
  let words = $state("");

  function group(command: "guardrail.list" | "lesson.list", retired: boolean) {
    type Learnt = (Lesson | Guardrail)[];
    const pages = city.pages((ask, limit): Promise<Learnt> =>
      ask(command, { words, retired, limit }),
    );
    const sought = city.live(async (ask): Promise<Learnt> =>
      id ? ask(command, { id, retired }) : [],
    );
    return {
      pages,
      get records() {
        return withSought(pages.items ?? [], words ? [] : sought.value);
      },
    };
  }

  const groups = [
    {
      title: "Standing checks",
      about: "A task is accepted only if it meets these.",
      list: group("guardrail.list", false),
    },
    {
      title: "Lessons",
      about: "An agent is told these before it starts.",
      list: group("lesson.list", false),
    },
  ];
  const retiredLists = [group("guardrail.list", true), group("lesson.list", true)];
  const lists = [...groups.map(({ list }) => list), ...retiredLists];

  const found = $derived(lists.flatMap(({ records }) => records));
  const isRead = $derived(lists.every(({ pages }) => pages.items));
  const retired = $derived(retiredLists.flatMap(({ records }) => records));
  const seeksRetired = $derived(retired.some((it) => it.id === id));
  let showsRetired = $derived(seeksRetired);
  /** The search box stays once it has been used, whatever is found. */
  let hasSearched = $state(false);

  function find(typed: string) {
    [words, hasSearched] = [typed, true];
    lists.forEach(({ pages }) => pages.startOver());
  }

  function isLesson(record: Lesson | Guardrail): record is Lesson {
    return "impact" in record;
  }
</script>

{#snippet cards({ records, pages }: (typeof lists)[number])}
  {#each records as it (it.id)}
    {#if isLesson(it)}
      <LessonCard lesson={it} sought={it.id === id} />
    {:else}
      <GuardrailCard guardrail={it} sought={it.id === id} />
    {/if}
  {/each}
  <More of={pages} />
{/snippet}

<Wing>
  {#snippet action()}
    <fieldset class="row" disabled={!city.overview.city.writable}>
      <button class="button" onclick={() => (adding = true)}>New standing check</button>
      <button class="button primary" onclick={() => (filing = true)}>New lesson</button>
    </fieldset>
  {/snippet}
  {#if found.length === 0}<Problem
      error={lists[0]?.pages.error}
      retry={() => lists.forEach(({ pages }) => pages.refresh())}
    />{/if}
  {#if isRead && found.length === 0 && !hasSearched}
    <Empty
      icon={Lightbulb}
      title="Nothing has been learnt yet"
      text="When a task goes wrong, what it taught is kept here and told to whoever does such work next. You can write the first lesson yourself."
    />
  {/if}
  {#if hasSearched || found.length > 8}
    <input
      class="input"
      type="search"
      aria-label="Find a lesson or standing check"
      placeholder="Find a lesson or standing check"
      bind:value={() => words, find}
    />
    {#if found.length === 0}<p class="muted">None of them has those words.</p>{/if}
  {/if}
  {#each groups.filter(({ list }) => list.records.length > 0) as { title, about, list } (title)}
    <section class="stack" aria-label={title}>
      <div>
        <h2>{title}</h2>
        <p class="muted small">{about}</p>
      </div>
      {@render cards(list)}
    </section>
  {/each}
  {#if retired.length > 0}
    <details bind:open={showsRetired}>
      <summary class="muted">
        Retired ({retired.length}{retiredLists.some(({ pages }) => pages.more) ? "+" : ""})
      </summary>
      <div class="stack">
        {#each retiredLists as list, index (index)}{@render cards(list)}{/each}
      </div>
    </details>
  {/if}
</Wing>

<Modal bind:open={filing} title="New lesson"><LessonForm ondone={() => (filing = false)} /></Modal>
<Modal bind:open={adding} title="New standing check">
  <GuardrailForm ondone={() => (adding = false)} />
</Modal>

<style>
  fieldset {
    flex: none;
  }
</style>
