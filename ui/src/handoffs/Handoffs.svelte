<script lang="ts">
  import Wing from "../city/Wing.svelte";

  const { id }: { id?: string } = $props();
</script>

<Wing>{id}</Wing>
