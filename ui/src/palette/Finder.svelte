<script lang="ts">
  import Search from "@lucide/svelte/icons/search";
  import type { City } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { EnterKey } from "../conversation/enter";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";
  import Tile from "../kit/Tile.svelte";
  import { counted } from "../kit/words";
  import { fileFindings, recordFindings, repeats } from "../search/findings.svelte";
  import Found from "../search/Found.svelte";
  import { offer, type Choice } from "./choices";

  const { cities, done }: { cities: City[]; done: () => void } = $props();
  const city = getCity();
  const id = $props.id();

  const findings = recordFindings(city, { limit: 12 });
  const files = fileFindings(city, 8);
  const running = new Attempt();
  const enter = new EnterKey();
  let moved = $state(0);

  const groups = $derived(offer(city, cities, findings.words, findings.value, files.value));
  const all = $derived(groups.flatMap(({ choices }) => choices));
  const active = $derived(Math.min(moved, all.length - 1));
  const waiting = $derived(findings.waiting || files.waiting);
  const status = $derived.by(() => {
    if (waiting) return "Searching…";
    if (findings.value?.more) return "These are the newest. Add a word to find older ones.";
    return all.length > 0 ? counted(all.length, "result") : "Nothing has those words.";
  });

  function choose(choice?: Choice) {
    if (!choice) return;
    void running.run(async () => {
      await choice.run();
      done();
    });
  }

  function steer(event: KeyboardEvent) {
    if (enter.sends(event)) {
      event.preventDefault();
      // What was found for earlier words is not what the owner means.
      const { isFile, excerpt } = all[active] ?? {};
      if (!(isFile ? files.waiting : findings.waiting && excerpt)) choose(all[active]);
    } else if (!event.isComposing && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
      event.preventDefault();
      if (all.length === 0) return;
      moved = (active + (event.key === "ArrowDown" ? 1 : all.length - 1)) % all.length;
      document.getElementById(`${id}-${moved}`)?.scrollIntoView({ block: "nearest" });
    }
  }
</script>

<header class="row">
  <Search size={18} />
  <input
    class="grow"
    role="combobox"
    aria-label="Search"
    aria-controls={id}
    aria-expanded={all.length > 0}
    aria-activedescendant={all.length > 0 ? `${id}-${active}` : undefined}
    placeholder="Search files, commands, agents, decisions and conversations"
    autocomplete="off"
    spellcheck="false"
    maxlength="200"
    bind:value={() => findings.text, (text) => (findings.text = files.text = text)}
    oninput={() => (moved = 0)}
    onkeydown={steer}
    oncompositionend={(event) => enter.compositionEnded(event)}
  />
</header>
<Problem error={running.error ?? findings.error ?? files.error} />

{#key findings.words}
  <div {id} role="listbox" aria-label="Results" tabindex="-1" hidden={all.length === 0}>
    {#each groups as { title, choices } (title)}
      <div role="group" aria-label={title}>
        <p class="eyebrow" aria-hidden="true">{title}</p>
        {#each choices as choice, place (place)}
          {const index = $derived(all.indexOf(choice))}
          {const { label, look: Look, aside, excerpt } = $derived(choice)}
          <button
            id="{id}-{index}"
            class="row"
            role="option"
            tabindex="-1"
            aria-selected={index === active}
            onclick={() => choose(choice)}
            onpointermove={() => (moved = index)}
          >
            {#if typeof Look === "string"}
              <Tile name={label} colour={Look} size={20} />
            {:else}
              <Look size={18} color="var(--muted)" />
            {/if}
            <span class="grow">
              <span class="clip">{label}</span>
              {#if excerpt && !repeats(excerpt, label)}
                <span class="clip muted small"><Found {...excerpt} /></span>
              {/if}
            </span>
            {#if aside}<span class="muted small">{aside}</span>{/if}
          </button>
        {/each}
      </div>
    {/each}
  </div>
{/key}

<footer class="row muted small">
  <span class="grow" role="status">{status}</span>
  <span aria-hidden="true">↑ ↓ to move · Enter to open · Esc to close</span>
</footer>

<style>
  header {
    padding-inline: 18px;
    border-bottom: 1px solid var(--line);
  }

  input {
    height: 52px;
    border: 0;
    outline: none;
    background: none;
    font-size: 15.5px;
  }

  [role="listbox"] {
    overflow-y: auto;
    padding: 0 8px 8px;
    border-bottom: 1px solid var(--line);
    scroll-padding-block: 36px 8px;
  }

  .eyebrow {
    padding: 12px 10px 4px;
  }

  button {
    width: 100%;
    padding: 7px 10px;
    border-radius: 9px;
  }

  [aria-selected="true"] {
    background: var(--accent-soft);
    box-shadow: inset 0 0 0 1px var(--accent);
  }

  .clip {
    display: block;
  }

  footer {
    padding: 9px 18px;
  }
</style>
