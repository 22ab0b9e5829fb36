<!-- A small picture, which is drawn once it comes into sight. If it cannot be, nothing is shown. -->
<script lang="ts">
  import { getCity } from "../city/city";
  import { addressOf, type Source } from "./picture";

  const { source, name, onopen }: { source: Source; name: string; onopen: () => void } = $props();
  const city = getCity();

  let address = $state<string>();
  let isMissing = $state(false);

  async function draw() {
    const view = await city.call("files.view", { ...source, side: 480 }).catch(() => undefined);
    if (view?.content.type === "page") address = addressOf(view.content.picture);
    else isMissing = true;
  }

  function whenSeen(element: Element) {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      void draw();
    });
    observer.observe(element);
    return () => observer.disconnect();
  }
</script>

{#if !isMissing}
  <button aria-label="Look at {name}" title={name} onclick={onopen} {@attach whenSeen}>
    {#if address}<img src={address} alt={name} />{/if}
  </button>
{/if}

<style>
  /* Its height is fixed, so that nothing moves when the picture comes. */
  button {
    display: grid;
    min-width: 96px;
    max-width: min(282px, 100%);
    height: 150px;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--sunk);
    cursor: zoom-in;
  }

  img {
    max-width: 100%;
    height: 148px;
    margin: auto;
    object-fit: scale-down;
  }
</style>
