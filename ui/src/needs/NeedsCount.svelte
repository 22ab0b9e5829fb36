<script lang="ts">
  import { getInbox } from "./inbox";

  const inbox = getInbox();
  const count = $derived(inbox.value?.needs.length ?? 0);
</script>

{#if count > 0}<span class="pill warn">{count}</span>{/if}
