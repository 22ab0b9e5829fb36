<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import Minus from "@lucide/svelte/icons/minus";
  import Plus from "@lucide/svelte/icons/plus";
  import { zoomed } from "./zoom";

  type Props = { page: number; pages: number; zoom: number; onturn: (page: number) => void };
  let { page, pages, zoom = $bindable(), onturn }: Props = $props();

  function typed({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    const wanted = Math.min(Math.max(1, Math.round(input.valueAsNumber) || page), pages);
    input.value = String(wanted);
    onturn(wanted);
  }
</script>

{#if pages > 1}
  <div class="row small">
    <button
      class="button small quiet"
      aria-label="Previous page"
      aria-disabled={page === 1}
      onclick={() => onturn(page - 1)}
    >
      <ChevronLeft size={16} />
    </button>
    <input
      class="input"
      type="number"
      aria-label="Page"
      value={page}
      style:width="{String(pages).length + 3}ch"
      onchange={typed}
    />
    <span class="muted">of {pages.toLocaleString()}</span>
    <button
      class="button small quiet"
      aria-label="Next page"
      aria-disabled={page === pages}
      onclick={() => onturn(page + 1)}
    >
      <ChevronRight size={16} />
    </button>
  </div>
{/if}
<div class="row small">
  {#snippet step(label: string, way: number, Icon: typeof Plus)}
    <button
      class="button small quiet"
      aria-label={label}
      aria-disabled={zoomed(zoom, way) === zoom}
      onclick={() => (zoom = zoomed(zoom, way))}
    >
      <Icon size={15} />
    </button>
  {/snippet}
  {@render step("Zoom out", -1, Minus)}
  <span class="muted zoom" aria-live="polite">{zoom * 100}%</span>
  {@render step("Zoom in", 1, Plus)}
</div>

<style>
  .row {
    flex: none;
    gap: 4px;
  }

  .button {
    padding-inline: 5px;
  }

  [aria-disabled="true"] {
    cursor: default;
    opacity: 0.4;
  }

  input {
    padding: 3px 2px;
    border-radius: 7px;
    text-align: center;
  }

  .zoom {
    width: 5ch;
    text-align: center;
  }
</style>
