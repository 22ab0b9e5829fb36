<script lang="ts">
  import { on } from "svelte/events";
  import { host } from "../host";
  import { Attempt } from "./attempt.svelte";
  import { sections, sanitise } from "./markdown";
  import Problem from "./Problem.svelte";

  const { text }: { text: string } = $props();
  const opening = new Attempt();

  function follow(event: MouseEvent) {
    const link = event.target instanceof Element && event.target.closest("a");
    if (!link || !link.href) return;
    event.preventDefault();
    void opening.run(() => host.openLink(link.href));
  }
</script>

<div class="markdown" {@attach (element) => on(element, "click", follow)}>
  {#each sections(text) as section, index (index)}
    <!-- eslint-disable-next-line svelte/no-at-html-tags -- it is sanitised here -->
    {@html sanitise(section)}
  {/each}
</div>
<Problem error={opening.error} />

<style>
  .markdown {
    line-height: 1.6;
  }

  .markdown :global {
    :is(p, ul, ol, pre, table, blockquote, hr):not(:first-child) {
      margin-top: 0.65em;
    }

    :is(h1, h2, h3, h4, h5, h6):not(:first-child) {
      margin-top: 1.3em;
    }

    h1 {
      font-size: 20px;
    }

    h2 {
      font-size: 17px;
    }

    :is(ul, ol) {
      padding-left: 1.5em;
    }

    a:not([href]) {
      color: inherit;
    }

    code {
      padding: 1px 5px;
      border-radius: 5px;
      background: var(--sunk);
    }

    pre {
      overflow-x: auto;
      padding: 10px 12px;
      border-radius: 8px;
      background: var(--sunk);
    }

    pre code {
      padding: 0;
    }

    blockquote {
      padding-left: 12px;
      border-left: 3px solid var(--line);
    }

    table {
      display: block;
      overflow-x: auto;
      border-collapse: collapse;
    }

    :is(th, td) {
      padding: 5px 12px;
      border: 1px solid var(--line);
    }

    th:not([align]) {
      text-align: start;
    }

    hr {
      border: 0;
      border-top: 1px solid var(--line);
    }
  }
</style>
