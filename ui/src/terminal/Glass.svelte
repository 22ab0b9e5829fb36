<script lang="ts">
  import type { Attachment } from "svelte/attachments";

  /** It takes all the room that its column has, unless it is to fit the terminal in it. */
  const { show, fit = false }: { show: Attachment<HTMLElement>; fit?: boolean } = $props();
</script>

<section class={["frame", { fit }]} aria-label="Terminal">
  <div class="glass" {@attach show}></div>
</section>

<style>
  /* Programs choose their colours for a dark screen, so it is dark in both themes. */
  .frame {
    position: relative;
    flex: 1;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: #121210;
  }

  .frame:focus-within {
    outline: 2px solid var(--accent);
  }

  .glass {
    position: absolute;
    inset: 10px 4px 10px 12px;
    overflow: hidden;
    background: inherit;
    color: #edeae2;
    font-family: var(--mono);
  }

  .fit .glass {
    position: static;
    margin: 10px 12px;
  }

  .glass :global(.xterm .xterm-viewport) {
    background: none;
  }
</style>
