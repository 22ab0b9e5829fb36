<script lang="ts">
  const { external }: { external: boolean } = $props();
</script>

{#if external}
  <p class="muted small">
    City Hall does not start this agent, and cannot limit what it reads or changes.
  </p>
{:else}
  <p class="muted small">
    It reads its folders freely. It asks you before it changes a file, runs a command or looks
    anywhere else.
  </p>
  <p class="muted small">
    There is no sandbox and no undo yet, so what you allow really happens. What it reads goes to its
    runtime’s model provider.
  </p>
{/if}
