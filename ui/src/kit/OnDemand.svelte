<!-- Shows a component whose code is only read when it is wanted. -->
<script lang="ts" generics="T">
  import type { Snippet } from "svelte";
  import { UNREAD } from "./later.svelte";
  import Problem from "./Problem.svelte";

  type Props = { load: () => Promise<{ default: T }>; children: Snippet<[T]> };
  const { load, children }: Props = $props();
</script>

{#await load() then loaded}
  {@render children(loaded.default)}
{:catch}
  <!-- A page remembers an import that failed, so only a reload asks for it again. -->
  <div class="unread"><Problem error={UNREAD} retry={() => location.reload()} /></div>
{/await}

<style>
  .unread {
    padding: 16px;
  }
</style>
