<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import { getCity } from "../city/city";
  import { CONTENTS, isPage, render } from "./guide";

  const { id }: { id?: string } = $props();
  const city = getCity();

  const name = $derived(id && isPage(id) ? id : CONTENTS);
  const html = $derived(render(name, (page) => city.href("help", page)));
</script>

<div class="scroll">
  <div class="page narrow stack">
    {#if name !== CONTENTS}
      <a class="button quiet small" href={city.href("help")}><ArrowLeft size={14} /> All topics</a>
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
