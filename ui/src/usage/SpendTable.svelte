<script lang="ts">
  import type { Spend } from "../bus/protocol.generated";
  import Bar from "./Bar.svelte";
  import { figure, MEASURES, NAMES, type Measure } from "./words";

  type Row = { name: string; href?: string; spend: Spend };
  type Props = { label: string; heading: string; rows: Row[]; drawn: Measure };
  const { label, heading, rows, drawn }: Props = $props();

  const most = $derived(Math.max(...rows.map(({ spend }) => spend[drawn] ?? 0)));
</script>

<table aria-label={label}>
  <thead>
    <tr class="muted small">
      <th scope="col">{heading}</th>
      {#each MEASURES as measure (measure)}<th scope="col">{NAMES[measure]}</th>{/each}
    </tr>
  </thead>
  <tbody>
    {#each rows as { name, href, spend }, index (index)}
      {const value = $derived(spend[drawn])}
      <tr>
        <th scope="row">
          <p class="clip" title={name}>
            {#if href}<a {href}>{name}</a>{:else}{name}{/if}
          </p>
          {#if value !== null}<Bar share={value / most} />{/if}
        </th>
        {#each MEASURES as measure (measure)}
          <td class={{ muted: spend[measure] === null }}>{figure(spend, measure)}</td>
        {/each}
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
    font-variant-numeric: tabular-nums;
  }

  th,
  td {
    padding-block: 6px;
    font-weight: 400;
    text-align: end;
  }

  th:first-child {
    width: 42%;
    text-align: start;
  }

  th:nth-child(2) {
    width: 12%;
  }

  p {
    margin: -4px -4px 0;
    padding: 4px;
  }

  a {
    color: inherit;
    font-weight: 600;
    text-decoration: none;
  }

  a:hover {
    text-decoration: underline;
  }
</style>
