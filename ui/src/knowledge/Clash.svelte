<script lang="ts">
  import { onMount } from "svelte";
  import { meant } from "../kit/meant";

  type Props = {
    mine: string;
    theirs: string;
    caret?: number;
    keepMine: () => void;
    takeTheirs: () => void;
  };
  let { mine = $bindable(), theirs, caret, keepMine, takeTheirs }: Props = $props();

  const myLines = $derived(new Set(mine.split("\n")));

  let box: HTMLTextAreaElement;
  onMount(() => {
    if (caret === undefined) return;
    box.setSelectionRange(caret, caret);
    box.focus();
  });
</script>

<section class="card warn stack" aria-label="Two versions">
  <p role="alert">
    <strong>This was changed elsewhere while you were editing.</strong>
    Both are here. Choose one, or copy what you want into yours first.
  </p>
  <div class="both">
    <label class="label" for="my-version">Your version</label>
    <textarea id="my-version" class="input" bind:this={box} bind:value={mine}></textarea>
    <button {@attach meant} class="button primary" onclick={keepMine}>Save mine</button>

    <h3 class="label" id="other-version">The other version</h3>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
    <div class="input typed" role="group" aria-labelledby="other-version" tabindex="0">
      {#each theirs.split("\n") as line, index (index)}
        <p>
          {#if myLines.has(line)}{line}{:else}<mark>{line}</mark>{/if}
        </p>
      {/each}
    </div>
    <button {@attach meant} class="button" onclick={takeTheirs}>
      Use the other, and drop mine
    </button>
  </div>
</section>

<style>
  .both {
    display: grid;
    grid-auto-flow: column;
    grid-template: auto clamp(150px, 100vh - 410px, 440px) auto / 1fr 1fr;
    gap: 8px 14px;
  }

  .input {
    overflow-y: auto;
    resize: none;
  }

  .typed {
    border-color: var(--line);
  }

  .typed p {
    min-height: 1lh;
  }

  mark {
    background: var(--warn-soft);
    color: inherit;
  }
</style>
