<script lang="ts">
  import { onMount } from "svelte";
  import { duration, moment } from "./words";

  const { since }: { since: string } = $props();

  let now = $state(Date.now());
  onMount(() => {
    const ticking = setInterval(() => (now = Date.now()), 1000);
    return () => clearInterval(ticking);
  });
</script>

<time datetime={since} title="Since {moment(since)}" aria-live="off">
  {duration(now - Date.parse(since))}
</time>

<style>
  time {
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
</style>
