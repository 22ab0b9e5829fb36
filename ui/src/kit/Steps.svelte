<script lang="ts">
  type Props = {
    label: string;
    steps: readonly string[];
    /** How many are behind. */
    done: number;
    /** Nothing more will happen, so no step is the current one. */
    ended?: boolean;
    /** Makes each step that is behind a way back to it. */
    onback?: (index: number) => void;
  };
  const { label, steps, done, ended = false, onback }: Props = $props();
</script>

<ol class="plain" aria-label={label}>
  {#each steps as step, index (step)}
    <li class={{ done: index < done }} aria-current={index === done && !ended ? "step" : undefined}>
      {#if onback && index < done}
        <button type="button" aria-label="Back to {step}" onclick={() => onback(index)}>
          {step}
        </button>
      {:else}
        {step}
      {/if}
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

  button {
    width: 100%;
    min-height: 24px;
    margin-block: -3px;
  }

  button:hover {
    color: var(--ink);
    text-decoration: underline;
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
