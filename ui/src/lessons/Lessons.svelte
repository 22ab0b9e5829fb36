<script lang="ts">
  import Lightbulb from "@lucide/svelte/icons/lightbulb";
  import type { Guardrail, Lesson } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Wing from "../city/Wing.svelte";
  import Empty from "../kit/Empty.svelte";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";
  import GuardrailCard from "./GuardrailCard.svelte";
  import GuardrailForm from "./GuardrailForm.svelte";
  import LessonCard from "./LessonCard.svelte";
  import LessonForm from "./LessonForm.svelte";

  const { id }: { id?: string } = $props();
  const city = getCity();

  const PAGE = 50;

  const learnt = city.live(
    () => Promise.all([city.call("guardrail.list", {}), city.call("lesson.list", {})]),
    (event) => event.type === "cityChanged",
  );
  let filing = $state(false);
  let adding = $state(false);
  let query = $state("");
  let most = $state(PAGE);

  const all = $derived(learnt.value?.flat() ?? []);
  const found = $derived(
    all.filter(({ text, tags }) => `${text} ${tags}`.toLowerCase().includes(query.toLowerCase())),
  );
  const retired = $derived(found.filter((it) => it.retired));
  const seeksRetired = $derived(retired.some((it) => it.id === id));
  let showsRetired = $derived(seeksRetired);
  const groups = $derived([
    {
      title: "Guardrails",
      about: "A task is accepted only if it meets these.",
      records: found.filter((it) => !it.retired && !isLesson(it)),
    },
    {
      title: "Lessons",
      about: "An agent is told these before it starts.",
      records: found.filter((it) => !it.retired && isLesson(it)),
    },
  ]);

  function isLesson(record: Lesson | Guardrail): record is Lesson {
    return "impact" in record;
  }
</script>

{#snippet cards(records: (Lesson | Guardrail)[])}
  {#each records.filter((it, rank) => rank < most || it.id === id) as it (`${isLesson(it)}${it.id}`)}
    {#if isLesson(it)}
      <LessonCard lesson={it} sought={it.id === id} />
    {:else}
      <GuardrailCard guardrail={it} sought={it.id === id} />
    {/if}
  {/each}
  {#if records.length > most}
    <button class="button" onclick={() => (most += PAGE)}>Show more</button>
  {/if}
{/snippet}

<Wing>
  {#snippet action()}
    <fieldset class="row" disabled={!city.overview.city.writable}>
      <button class="button" onclick={() => (adding = true)}>New guardrail</button>
      <button class="button primary" onclick={() => (filing = true)}>New lesson</button>
    </fieldset>
  {/snippet}
  <Problem error={learnt.error} retry={learnt.refresh} />
  {#if learnt.value && all.length === 0}
    <Empty
      icon={Lightbulb}
      title="Nothing has been learnt yet"
      text="When a task goes wrong, what it taught is kept here and told to whoever does such work next. You can write the first lesson yourself."
    />
  {/if}
  {#if all.length > 8}
    <input
      class="input"
      type="search"
      aria-label="Find a lesson or guardrail"
      placeholder="Find a lesson or guardrail"
      bind:value={query}
    />
    {#if found.length === 0}<p class="muted">None of them has those words.</p>{/if}
  {/if}
  {#each groups.filter(({ records }) => records.length > 0) as { title, about, records } (title)}
    <section class="stack" aria-label={title}>
      <div>
        <h2>{title}</h2>
        <p class="muted small">{about}</p>
      </div>
      {@render cards(records)}
    </section>
  {/each}
  {#if retired.length > 0}
    <details bind:open={showsRetired}>
      <summary class="muted">Retired ({retired.length})</summary>
      <div class="stack">{@render cards(retired)}</div>
    </details>
  {/if}
</Wing>

<Modal bind:open={filing} title="New lesson"><LessonForm ondone={() => (filing = false)} /></Modal>
<Modal bind:open={adding} title="New guardrail">
  <GuardrailForm ondone={() => (adding = false)} />
</Modal>

<style>
  fieldset {
    flex: none;
  }
</style>
