<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import type { Actor, Citation } from "../bus/protocol.generated";
  import { holderOf } from "../city/agents";
  import { getCity } from "../city/city";
  import Preview from "../documents/Preview.svelte";
  import Modal from "../kit/Modal.svelte";
  import { pieces } from "./citations";

  type Props = { evidence: string; citations: Citation[]; by?: Actor };
  const { evidence, citations, by }: Props = $props();
  const city = getCity();

  const isLetter = (reference: string) => /^letter_[0-9a-f]{32}$/.test(reference);

  let previewing = $state(false);
  let opened = $state<string>();
  const shown = $derived(citations.find(({ reference }) => reference === opened));
  const author = $derived((by && city.agent(by)) || city.overview.seat);
</script>

<!-- prettier-ignore -->
<p>{#each pieces(evidence, citations) as { text, citation }, index (index)}{#if citation}<button
        class={{ missing: !citation.found }}
        aria-expanded={opened === text}
        title={citation.found ? "Checked by City Hall. Show what it says." : citation.problem}
        onclick={() => (opened = opened === text ? undefined : text)}
      ><code>{isLetter(text) ? "a letter" : text}</code> {#if citation.found}<Check size={12} />{:else}<span class="pill bad">not found</span>{/if}</button
      >{:else}<span class="typed">{text}</span>{/if}{/each}</p>
{#if shown?.found}
  <pre class="excerpt" dir="auto">{shown.excerpt}</pre>
  {#if !isLetter(shown.reference)}
    <button class="small label" onclick={() => (previewing = true)}>Show it in the file</button>
    <Modal bind:open={previewing} title={shown.reference} wide>
      <Preview
        agent={holderOf(shown.reference, author, city.everyone)}
        reference={shown.reference}
      />
    </Modal>
  {/if}
{:else if shown}
  <p class="excerpt small">This was {shown.problem}</p>
{/if}

<style>
  button {
    max-width: 100%;
    border-radius: 4px;
    color: var(--accent);
  }

  code {
    font-size: 12px;
  }

  button:hover code {
    text-decoration: underline;
  }

  button :global(svg) {
    vertical-align: -1px;
  }

  .missing {
    color: var(--bad);
  }

  .pill {
    padding: 1px 7px;
    font-size: 11px;
  }

  .excerpt {
    margin-block: 4px;
  }
</style>
