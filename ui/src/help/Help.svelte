<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import { href } from "../route";
  import { CONTENTS, isPage, render } from "./guide";

  /** It has no `city` before the first one is made. */
  const { id, city }: { id?: string; city?: string } = $props();

  const hrefOf = (id?: string) => href({ city, view: "help", id });
  const name = $derived(id && isPage(id) ? id : CONTENTS);
  const html = $derived(render(name, hrefOf));
</script>

<div class="scroll">
  <div class="page narrow stack">
    {#if name !== CONTENTS}
      <a class="button quiet small" href={hrefOf()}><ArrowLeft size={14} /> All topics</a>
    {:else if !city}
      <a class="button quiet small" href={href({ view: "new-city" })}>
        <ArrowLeft size={14} /> Back to setting up
      </a>
    {/if}
    <!-- eslint-disable-next-line svelte/no-at-html-tags -- the app's own text, from its bundle -->
    <article>{@html html}</article>
  </div>
</div>

<style>
  a {
    justify-self: start;
    margin-left: -8px;
  }

  article {
    min-width: 0;
    line-height: 1.6;
  }

  article :global {
    > * + * {
      margin-top: 0.8em;
    }

    h2 {
      margin-top: 1.6em;
    }

    :is(ul, ol) {
      padding-left: 1.5em;
    }

    li + li {
      margin-top: 0.3em;
    }

    img {
      max-width: 100%;
      border: 1px solid var(--line);
      border-radius: 10px;
    }

    table {
      width: 100%;
      border-collapse: collapse;
    }

    :is(th, td) {
      padding: 7px 16px 7px 0;
      border-bottom: 1px solid var(--line);
      text-align: start;
      vertical-align: top;
    }
  }
</style>
