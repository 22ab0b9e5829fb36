<script lang="ts">
  /** `long` names a text of many lines, which then scrolls in a box of its own. */
  const { text, long }: { text: string; long?: string } = $props();

  let code: HTMLElement;
  let said = $state("");

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      said = "Copied";
    } catch {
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
    {text}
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
