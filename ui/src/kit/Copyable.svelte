<script lang="ts">
  import { tick } from "svelte";

  type Props = {
    text: string;
    /** Names a text of many lines, which then scrolls in a box of its own. */
    long?: string;
    /** Stands for a text with an id in it, unless that must be copied by hand. */
    shown?: string;
  };
  const { text, long, shown }: Props = $props();

  let code: HTMLElement;
  let said = $state("");
  let isByHand = $state(false);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      said = "Copied";
    } catch {
      isByHand = true;
      await tick();
      getSelection()?.selectAllChildren(code);
      said = "Selected: copy it with your keyboard";
    }
  }
</script>

<div class="row">
  <code
    class={["excerpt grow", { long }]}
    {...long ? { tabindex: 0, role: "region", "aria-label": long } : {}}
    bind:this={code}
  >
    {isByHand ? text : (shown ?? text)}
  </code>
  <button type="button" class="button" aria-live="polite" onclick={copy} onblur={() => (said = "")}>
    {said || "Copy"}
  </button>
</div>

<style>
  .long {
    max-height: 8.5em;
    font-family: inherit;
  }
</style>
