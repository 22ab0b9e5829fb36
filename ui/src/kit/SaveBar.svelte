<script lang="ts">
  import type { Attempt } from "./attempt.svelte";
  import { meant } from "./meant";
  import Problem from "./Problem.svelte";

  const { saving, label = "Save" }: { saving: Attempt; label?: string } = $props();
</script>

<footer class="stack dialog-foot">
  <Problem error={saving.error} />
  <button {@attach meant} class="button primary" disabled={saving.busy}>{label}</button>
</footer>
