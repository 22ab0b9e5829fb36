<script lang="ts">
  import type { Snippet } from "svelte";

  /** One line of a short list, with what can be done to it. */
  type Props = { title: string; detail?: string; children?: Snippet };
  const { title, detail, children }: Props = $props();
</script>

<li class="card row">
  <div class="grow">
    <p class="label">{title}</p>
    {#if detail}<p class="muted small typed">{detail}</p>{/if}
  </div>
  {@render children?.()}
</li>

<style>
  li {
    padding: 9px 12px;
  }

  .typed {
    max-height: 9em;
    overflow-y: auto;
  }
</style>
