<script lang="ts">
  type Props = {
    label: string;
    steps: readonly string[];
    /** How many are behind. */
    done: number;
    /** Nothing more will happen, so no step is the current one. */
    ended?: boolean;
  };
  const { label, steps, done, ended = false }: Props = $props();
</script>

<ol class="plain" aria-label={label}>
  {#each steps as step, index (step)}
    <li class={{ done: index < done }} aria-current={index === done && !ended ? "step" : undefined}>
      {step}
    </li>
  {/each}
</ol>

<style>
  ol {
    display: flex;
    gap: 4px;
  }

  li {
    flex: 1;
    min-width: max-content;
    padding-right: 6px;
    padding-top: 5px;
    border-top: 4px solid var(--line);
    color: var(--muted);
    font-size: 12px;
    white-space: nowrap;
    transition: border-color 0.3s;
  }

  .done {
    border-color: var(--accent);
  }

  [aria-current] {
    border-color: var(--warn-line);
    color: var(--ink);
    font-weight: 650;
  }
</style>
