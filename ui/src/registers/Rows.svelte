<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import Bell from "@lucide/svelte/icons/bell";
  import Pencil from "@lucide/svelte/icons/pencil";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import type { Register, RegisterRow } from "../bus/protocol.generated";
  import { counted } from "../kit/words";
  import { byName, compare, doubtsIn, isDoubtful, said, within } from "./words";

  type Props = { register: Register; onopen: (file: string, column?: number) => void };
  const { register, onopen }: Props = $props();

  const PAGE = 200;
  const STEPS: Record<string, [down: number, across: number]> = {
    ArrowUp: [-1, 0],
    ArrowDown: [1, 0],
    ArrowLeft: [0, -1],
    ArrowRight: [0, 1],
  };

  let sought = $state("");
  let onlyDoubts = $state(false);
  let order = $state.raw<{ column: number; way: 1 | -1 }>();
  let limit = $state(PAGE);
  /** The one cell at which Tab stops. The arrows move it. */
  let stop = $state.raw({ row: 0, column: 0 });
  let body = $state<HTMLTableSectionElement>();

  const columns = $derived(register.routine.columns ?? []);
  const named = $derived(byName(register.rows));
  const doubts = $derived(doubtsIn(register));

  function isWanted({ file, cells }: RegisterRow): boolean {
    const shown = cells.map(
      (cell, at) => `${cell.value} ${said(cell, columns[at]?.holds ?? "words")}`,
    );
    const text = [within(register, file), ...shown].join(" ").toLowerCase();
    const hasDoubt = cells.some(isDoubtful);
    return text.includes(sought.trim().toLowerCase()) && (hasDoubt || !onlyDoubts || doubts === 0);
  }

  const rows = $derived.by(() => {
    const wanted = sought || onlyDoubts ? named.filter(isWanted) : named;
    const { column = -1, way = 1 } = order ?? {};
    const holds = columns[column]?.holds;
    if (!holds) return wanted;
    return wanted.toSorted(({ cells: { [column]: one } }, { cells: { [column]: other } }) => {
      if (!one?.value || !other?.value) return Number(!one?.value) - Number(!other?.value);
      return way * compare(one, other, holds);
    });
  });
  const shown = $derived(rows.slice(0, limit));

  const stopping = (row: number, column: number) => ({
    tabindex:
      row === Math.min(stop.row, shown.length - 1) &&
      column === Math.min(stop.column, columns.length)
        ? 0
        : -1,
    onfocus: () => (stop = { row, column }),
    onkeydown(event: KeyboardEvent) {
      const step = STEPS[event.key];
      if (!step) return;
      event.preventDefault();
      body?.rows[row + step[0]]?.cells[column + step[1]]?.querySelector("button")?.focus();
    },
  });

  function sortBy(column: number) {
    order = { column, way: order?.column === column && order.way === 1 ? -1 : 1 };
  }
</script>

<section class="stack" aria-label="Rows">
  <div class="row wrap">
    <p class="muted small grow">
      {counted(register.rows.length, "row")}. Press a cell to see its page, or to correct it.
    </p>
    {#if doubts > 0}
      <label class="row small doubts">
        <input type="checkbox" bind:checked={onlyDoubts} />
        Only the {counted(doubts, "cell")} to look at
      </label>
    {/if}
    {#if register.rows.length > 8 || sought}
      <input
        class="input small"
        type="search"
        aria-label="Find rows"
        placeholder="Find…"
        bind:value={sought}
      />
    {/if}
  </div>
  <table aria-label={register.routine.text} style:--columns={columns.length + 1}>
    <thead>
      <tr>
        <th scope="col"><span class="eyebrow">File</span></th>
        {#each columns as { name, holds }, index (name)}
          {const way = $derived(order?.column === index ? order.way : undefined)}
          <th scope="col" class={holds} aria-sort={way && (way > 0 ? "ascending" : "descending")}>
            <button class="eyebrow" title="Sort by {name}" onclick={() => sortBy(index)}>
              {name}
              {#if way === 1}<ArrowUp size={12} />{:else if way}<ArrowDown size={12} />{/if}
            </button>
          </th>
        {/each}
      </tr>
    </thead>
    <tbody bind:this={body}>
      {#each shown as { file, cells, copyOf }, row (file)}
        <tr>
          <th scope="row">
            <button
              {...stopping(row, 0)}
              title={within(register, file)}
              onclick={() => onopen(file)}
            >
              <span class="clip">{within(register, file)}</span>
              {#if copyOf}
                <span class="pill" title="The same as {within(register, copyOf)}">Copy</span>
              {/if}
            </button>
          </th>
          {#each cells as cell, index (index)}
            {const holds = $derived(columns[index]?.holds ?? "words")}
            <td class={[holds, cell.state, { soon: cell.soon, doubtful: isDoubtful(cell) }]}>
              <button {...stopping(row, index + 1)} onclick={() => onopen(file, index)}>
                {#if cell.state === "not_found"}
                  <TriangleAlert size={14} role="img" aria-label="Not found:" />
                {:else if isDoubtful(cell)}
                  <TriangleAlert size={14} role="img" aria-label="Read differently since:" />
                {:else if cell.state === "corrected"}
                  <Pencil size={13} role="img" aria-label="Corrected:" />
                {/if}
                {#if cell.value}
                  <span dir="auto">{said(cell, holds)}</span>
                {:else}
                  <span class="muted" role="img" aria-label="Blank">–</span>
                {/if}
                {#if cell.soon}<Bell size={13} role="img" aria-label="Due about now" />{/if}
              </button>
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
  {#if rows.length === 0}<p class="muted" role="status">No row has those words.</p>{/if}
  {#if rows.length > limit}
    <button class="button small" onclick={() => (limit += PAGE)}>Show more</button>
  {/if}
</section>

<style>
  section {
    gap: 8px;
  }

  [type="search"] {
    width: 180px;
    padding-block: 4px;
  }

  .doubts {
    gap: 7px;
  }

  /* As a grid it can both fill its room and scroll sideways. */
  table {
    display: grid;
    grid-template-columns: repeat(var(--columns), auto);
    overflow-x: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
    font-size: 13.5px;
  }

  thead,
  tbody,
  tr {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
  }

  tbody tr {
    border-top: 1px solid var(--line);
  }

  th,
  td {
    min-width: min-content;
    padding: 0;
    font-weight: 400;
    text-align: start;
  }

  th > *,
  td > * {
    display: flex;
    align-items: center;
    gap: 6px;
    width: 100%;
    height: 100%;
    padding: 8px 12px;
    outline-offset: -2px;
  }

  tbody th {
    min-width: 110px;
    max-width: 260px;
    color: var(--muted);
  }

  button:hover {
    background: var(--sunk);
  }

  td:not(.words, .doubtful) {
    white-space: nowrap;
  }

  td {
    font-variant-numeric: tabular-nums;
  }

  .amount > * {
    justify-content: end;
    text-align: end;
  }

  .doubtful {
    background: var(--warn-soft);
    color: var(--warn);
  }

  .doubtful:not(.words) span {
    min-width: 11ch;
  }

  :is(.corrected, .soon):not(.doubtful) {
    color: var(--accent);
  }

  .soon {
    font-weight: 600;
  }
</style>
