<script lang="ts">
  const { text }: { text: string } = $props();
</script>

<span class="row muted small" aria-live="polite"><span class="pulse"></span> {text}</span>
