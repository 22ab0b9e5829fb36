<script lang="ts">
  import type { TextRun } from "../bus/protocol.generated";

  /** `isCited` marks all of them, if no words in them are quoted. */
  const { runs, isCited }: { runs: TextRun[]; isCited: boolean } = $props();
  const isWhole = $derived(isCited && !runs.some(({ quoted }) => quoted));

  function tagOf({ change, quoted, struck }: TextRun) {
    if (change?.deleted) return "del";
    if (quoted) return "mark";
    if (change) return "ins";
    return struck ? "s" : "span";
  }

  const titleOf = ({ change }: TextRun) =>
    change && `${change.deleted ? "Deleted" : "Inserted"}${change.by && ` by ${change.by}`}`;
</script>

<svelte:element this={isWhole ? "mark" : "span"} class="all">
  {#each runs as run, index (index)}<svelte:element
      this={tagOf(run)}
      class={[
        "run",
        { bold: run.bold, italic: run.italic, quoted: run.quoted },
        run.change && (run.change.deleted ? "deleted" : "inserted"),
      ]}
      title={titleOf(run)}
    >
      {run.text}
    </svelte:element>{/each}
</svelte:element>

<style>
  .all {
    background: none;
    color: inherit;
  }

  .run {
    white-space: pre-wrap;
  }

  .bold {
    font-weight: 650;
  }

  .italic {
    font-style: italic;
  }

  .quoted {
    border-radius: 2px;
    background: var(--warn-soft);
    box-shadow: 0 0 0 1.5px var(--warn-line);
    color: inherit;
  }

  .inserted {
    background: var(--good-soft);
    color: var(--good);
    text-decoration: underline;
  }

  .deleted {
    background: var(--bad-soft);
    color: var(--bad);
  }
</style>
