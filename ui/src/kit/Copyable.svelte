<script lang="ts">
  const { text }: { text: string } = $props();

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
  <code class="excerpt grow" bind:this={code}>{text}</code>
  <button type="button" class="button" aria-live="polite" onclick={copy} onblur={() => (said = "")}>
    {said || "Copy"}
  </button>
</div>
