<!-- Running text: a Word file, a mail, slides or the lines of a text file. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { TextBlock } from "../bus/protocol.generated";
  import Paper from "./Paper.svelte";
  import Runs from "./Runs.svelte";

  type Props = {
    heading: [string, string][];
    blocks: TextBlock[];
    /** Whether it holds no other file. */
    isAll: boolean;
    /** Those that it holds. */
    children: Snippet;
  };
  const { heading, blocks, isAll, children }: Props = $props();

  /** Rows that follow each other are one table, and any other block stands alone. */
  const groups = $derived.by(() => {
    const all: [TextBlock, ...TextBlock[]][] = [];
    for (const block of blocks) {
      const last = all.at(-1);
      if (block.kind === "row" && last?.[0].kind === "row") last.push(block);
      else all.push([block]);
    }
    return all;
  });
  const widthOf = ({ cells }: TextBlock) => cells.reduce((sum, { span }) => sum + span, 0);
  const subject = $derived(heading.find(([name]) => name === "Subject")?.[1]);
</script>

<Paper wide={blocks[0]?.kind === "line"}>
  {#if heading.length > 0}
    <header class="stack">
      {#if subject}<h3 class="level-2" dir="auto">{subject}</h3>{/if}
      <dl>
        {#each heading.filter(([name]) => name !== "Subject") as [name, text] (name)}
          <dt class="muted">{name}</dt>
          <dd dir="auto">{text}</dd>
        {/each}
      </dl>
      {@render children()}
    </header>
  {/if}
  {#each groups as group, index (index)}
    {const [{ kind, number, level, cited, cells }] = $derived(group)}
    {const runs = $derived(cells[0]?.runs ?? [])}
    {#if kind === "row"}
      {const width = $derived(Math.max(...group.map(widthOf)))}
      <table>
        <tbody>
          {#each group as row, at (at)}
            <tr class={{ cited: row.cited }}>
              {#each row.cells as { span, runs }, column (column)}
                {const rest = $derived(column === row.cells.length - 1 ? width - widthOf(row) : 0)}
                <td colspan={span + rest} dir="auto"><Runs {runs} isCited={row.cited} /></td>
              {/each}
            </tr>
          {/each}
        </tbody>
      </table>
    {:else if kind === "heading"}
      <div
        role="heading"
        aria-level={Math.min(level + 2, 6)}
        class={["block heading", `level-${level}`, { cited }]}
        data-number={cited ? number : undefined}
        dir="auto"
      >
        <Runs {runs} isCited={cited} />
      </div>
    {:else}
      <p
        class={["block", kind, { cited }]}
        data-number={cited || kind !== "paragraph" ? number : undefined}
        dir="auto"
      >
        <Runs {runs} isCited={cited} />
      </p>
    {/if}
  {:else}
    {#if isAll && heading.length === 0}<p class="muted">There is no text in it.</p>{/if}
  {/each}
  {#if heading.length === 0}{@render children()}{/if}
</Paper>

<style>
  header {
    margin-bottom: 0.6em;
    padding-bottom: 1.2em;
    border-bottom: 1px solid var(--line);
  }

  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 2px 1.2em;
    font-size: 0.92em;
  }

  .block {
    position: relative;
  }

  [data-number]::before {
    content: attr(data-number);
    position: absolute;
    right: calc(100% + 1.2em);
    padding-top: 0.3em;
    color: var(--muted);
    font: 0.78em/1.5 var(--mono);
    white-space: nowrap;
  }

  .heading {
    margin-top: 0.5em;
    font-weight: 650;
    line-height: 1.3;
  }

  .level-1 {
    font-size: 1.55em;
    letter-spacing: -0.015em;
  }

  .level-2 {
    font-size: 1.28em;
  }

  .level-3 {
    font-size: 1.12em;
  }

  .line {
    font: 0.88em/1.65 var(--mono);
  }

  .slide {
    min-height: 9em;
    padding: 1.4em 1.8em;
    border: 1px solid var(--line);
    border-radius: 8px;
  }

  .slide::first-line {
    font-size: 1.3em;
    font-weight: 650;
  }

  .cited {
    background: color-mix(in srgb, var(--warn-soft) 45%, var(--card));
  }

  .block.cited {
    box-shadow:
      -6px 0 0 color-mix(in srgb, var(--warn-soft) 45%, var(--card)),
      -9px 0 0 var(--warn-line);
  }

  table {
    width: 100%;
    border-collapse: collapse;
    font-size: 0.94em;
  }

  td {
    min-width: 3em;
    padding: 0.35em 0.6em;
    border: 1px solid color-mix(in srgb, var(--edge) 55%, var(--card));
    vertical-align: top;
  }

  .cited td:first-child {
    box-shadow: inset 3px 0 0 var(--warn-line);
  }
</style>
