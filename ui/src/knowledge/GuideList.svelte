<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import type { GuideTitle } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import type { Move } from "../kit/form";
  import MoveForm from "../kit/MoveForm.svelte";
  import Modal from "../kit/Modal.svelte";
  import { listed } from "../kit/words";
  import { addressOf } from "./guides";

  const { topic, guides }: { topic: "domain" | "role"; guides: GuideTitle[] } = $props();
  const city = getCity();

  const noun = $derived(topic === "role" ? "role" : "line of work");
  let adding = $state(false);

  const { domain, writable } = $derived(city.overview.city);
  const suggested = $derived(city.catalogue.domains.find(({ id }) => id === domain)?.roles ?? []);

  function groupOf({ id, readers }: GuideTitle) {
    if (readers.length > 0) return "In use";
    return topic === "role" && id && suggested.includes(id)
      ? "For this city’s line of work"
      : "Others";
  }

  const groups = $derived(
    ["In use", "For this city’s line of work", "Others"]
      .map((title) => ({
        title,
        list: guides.filter((guide) => guide.topic === topic && groupOf(guide) === title),
      }))
      .filter(({ list }) => list.length > 0),
  );

  const add: Move = $derived({
    key: `${city.id}:new-${topic}`,
    label: `Make the ${noun}`,
    questions: [
      { kind: "line", name: "name", label: "Name" },
      { kind: "line", name: "summary", label: "What it is for, in a line", optional: true },
    ],
    async send(answers) {
      const input = { topic, name: answers.text("name"), summary: answers.text("summary") };
      city.go("knowledge", addressOf(await city.call("knowledge.add", input)));
    },
  });
</script>

<div class="row">
  <p class="muted grow">
    {topic === "role"
      ? "A role is one agent’s trade. You choose it on that agent’s page."
      : "A line of work says what matters in a field. Every agent is told the one in use."}
  </p>
  {#if writable}
    <button class="button" onclick={() => (adding = true)}><Plus size={16} /> New {noun}</button>
  {/if}
</div>

{#each groups as { title, list } (title)}
  <section class="stack" aria-label={title}>
    <h2 class="eyebrow">{title}</h2>
    <div class="cards">
      {#each list as guide (guide.id)}
        <a class="card stack tight" href={city.href("knowledge", addressOf(guide))}>
          <span class="label">{guide.name}</span>
          <span class="muted small">{guide.summary}</span>
          {#if topic === "role" && guide.readers.length > 0}
            <span class="small clip">{listed(guide.readers.map((one) => city.nameOf(one)))}</span>
          {/if}
        </a>
      {/each}
    </div>
  </section>
{/each}

<Modal bind:open={adding} title="New {noun}">
  <MoveForm move={add} onclose={() => (adding = false)} />
</Modal>

<style>
  .cards {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(220px, 1fr));
    gap: 10px;
  }

  .clip {
    color: var(--accent);
    font-weight: 600;
  }
</style>
