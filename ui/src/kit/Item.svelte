<script lang="ts">
  import type { Snippet } from "svelte";

  /** One line of a short list, with what can be done to it. */
  type Props = { title: string; detail?: string; children?: Snippet };
  const { title, detail, children }: Props = $props();
</script>

<li class="card row wrap">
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

  /* In a narrow column the buttons go below, so that a host's name is not broken up. */
  .grow {
    flex-basis: 9em;
  }

  .typed {
    max-height: 9em;
    overflow-y: auto;
  }
</style>
