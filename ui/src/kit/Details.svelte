<!-- A program's own words, folded away for whoever wants them. -->
<script lang="ts">
  const { text }: { text?: string } = $props();
</script>

{#if text}
  <details class="small">
    <summary>Details</summary>
    <p class="typed">{text}</p>
  </details>
{/if}

<style>
  summary {
    width: fit-content;
  }

  p {
    margin-top: 4px;
    font-family: var(--mono);
    font-size: 12px;
    overflow-wrap: anywhere;
  }
</style>
