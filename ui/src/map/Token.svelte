<svelte:options namespace="svg" />

<script lang="ts" module>
  export type TokenSort = "sealed" | "papers" | "execute" | "verify" | "passed" | "failed";

  const MARKS: Partial<Record<TokenSort, string>> = {
    execute: "M-3.4 0h6.6M.4-3l3 3-3 3",
    verify: "M1.5 1.5 3.6 3.6M-.7-3.5a2.8 2.8 0 1 0 .01 0",
    passed: "m-3.4.2 2.4 2.4 4.4-5",
    failed: "m-2.7-2.7 5.4 5.4m0-5.4-5.4 5.4",
  };
</script>

<script lang="ts">
  const { sort }: { sort: TokenSort } = $props();
</script>

<g class={sort} data-token={sort}>
  {#if sort === "sealed"}
    <rect class="sheet" x="-8" y="-5.5" width="16" height="11" rx="1.5" />
    <path class="sheet" d="M-7.4-5 0 1l7.4-6" />
    <circle cy="0.8" r="2" fill="#b23f4f" />
  {:else if sort === "papers"}
    <rect class="sheet" x="-7" y="-7" width="10" height="13" rx="1" transform="rotate(-12)" />
    <rect class="sheet" x="-3" y="-6" width="10" height="13" rx="1" />
    <path class="sheet" d="M-1-2.5h6m-6 3h6m-6 3h4" />
  {:else}
    <circle class="badge" r="7.5" />
    <path class="mark" d={MARKS[sort]} />
  {/if}
</g>

<style>
  .sheet {
    fill: #fffdf8;
    stroke: #7b735f;
    stroke-width: 0.7;
  }

  .badge {
    fill: var(--accent);
    stroke: var(--card);
  }

  .passed .badge {
    fill: var(--good);
  }

  .failed .badge {
    fill: var(--bad);
  }

  .mark {
    fill: none;
    stroke: var(--on-accent);
    stroke-linecap: round;
    stroke-width: 1.5;
  }
</style>
