<script lang="ts">
  import type { Attempt } from "./attempt.svelte";
  import { meant } from "./meant";
  import Problem from "./Problem.svelte";

  const { saving, label = "Save" }: { saving: Attempt; label?: string } = $props();
</script>

<footer class="stack">
  <Problem error={saving.error} />
  <button {@attach meant} class="button primary" disabled={saving.busy}>{label}</button>
</footer>

<style>
  /* The form is taller than a small window, so Save stays at the dialog's foot. */
  footer {
    position: sticky;
    bottom: -24px;
    margin: 0 -24px -24px;
    padding: 12px 24px;
    border-top: 1px solid var(--line);
    background: var(--card);
  }
</style>
