<script lang="ts">
  import type { WikiLink } from "../bus/protocol.generated";
  import Cited from "../citations/Cited.svelte";
  import { getCity } from "../city/city";
  import { labelOf, pieces, VIEW } from "./words";

  type Props = { text: string; links: WikiLink[]; onnote: (link: WikiLink) => void };
  const { text, links, onnote }: Props = $props();
  const city = getCity();
</script>

{#snippet linked(link: WikiLink)}
  {const view = $derived(VIEW[link.kind])}
  {#if view}
    <a href={city.href(view, link.target)}>{labelOf(link)}</a>
  {:else if link.kind === "note"}
    <button title={link.target} onclick={() => onnote(link)}>{labelOf(link)}</button>
  {:else}
    {labelOf(link)} <span class="pill bad">broken link</span>
  {/if}
{/snippet}

<!-- prettier-ignore -->
{#snippet between(text: string)}{#each pieces(text, links) as piece, index (index)}{#if piece.link}{@render linked(piece.link)}{:else}<span class="typed">{piece.text}</span>{/if}{/each}{/snippet}

<div><Cited {text} {between} /></div>

<style>
  button {
    color: var(--accent);
    text-decoration: underline;
  }

  .pill {
    padding: 1px 7px;
    font-size: 11px;
  }
</style>
