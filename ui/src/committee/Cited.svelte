<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import type { Citation } from "../bus/protocol.generated";
  import { pieces } from "./citations";

  const { evidence, citations }: { evidence: string; citations: Citation[] } = $props();

  let opened = $state<string>();
  const shown = $derived(citations.find(({ reference }) => reference === opened));
</script>

<!-- prettier-ignore -->
<p>{#each pieces(evidence, citations) as { text, citation }, index (index)}{#if citation}<button
        class={{ missing: !citation.found }}
        aria-expanded={opened === text}
        title={citation.found ? "Checked by City Hall. Show what it says." : citation.problem}
        onclick={() => (opened = opened === text ? undefined : text)}
      ><code>{text}</code> {#if citation.found}<Check size={12} />{:else}<span class="pill bad">not found</span>{/if}</button
      >{:else}<span class="typed">{text}</span>{/if}{/each}</p>
{#if shown?.found}
  <pre class="excerpt">{shown.excerpt}</pre>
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
