<!-- Shows a component whose code is only read when it is wanted. -->
<script lang="ts" generics="T">
  import type { Snippet } from "svelte";
  import type { BusError } from "../bus/protocol.generated";
  import Problem from "./Problem.svelte";

  type Props = { load: () => Promise<{ default: T }>; children: Snippet<[T]> };
  const { load, children }: Props = $props();

  const UNREAD: BusError = {
    code: "unavailable",
    message: "This part of City Hall could not be opened.",
    hint: "Try again. If it happens again, close City Hall and open it again.",
  };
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
