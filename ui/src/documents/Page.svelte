<!-- A page of a PDF, or a photo, with boxes around quoted words. -->
<script lang="ts">
  import type { DocumentPicture, QuotationBoxes } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { addressOf, type Source } from "./picture";

  type Props = {
    source: Source;
    page: number;
    picture: DocumentPicture;
    width: number;
    height: number;
    boxes: QuotationBoxes["boxes"];
  };
  const { source, page, picture, width, height, boxes }: Props = $props();
  const city = getCity();

  /** Paging or zooming on makes no call for each step. */
  const REST_MS = 200;

  let shownWidth = $state(0);
  let sharper = $state.raw<{ picture: DocumentPicture; side: number }>();

  $effect(() => {
    const side = Math.ceil((Math.max(width, height) * shownWidth * devicePixelRatio) / width);
    if (side <= 1.1 * (sharper?.side ?? Math.max(width, height))) return;
    const timer = setTimeout(async () => {
      // The page is there already, only less sharp.
      const view = await city.call("files.view", { ...source, page, side }).catch(() => undefined);
      if (view?.content.type === "page" && side > (sharper?.side ?? 0)) {
        sharper = { picture: view.content.picture, side };
      }
    }, REST_MS);
    return () => clearTimeout(timer);
  });

  const reveal = (box: Element) => box.scrollIntoView({ block: "center", inline: "center" });
</script>

<div class="desk">
  <div
    class="sheet"
    style:aspect-ratio="{width} / {height}"
    style:--widest="{Math.min(width > height ? 1000 : 820, Math.max(width, 320))}px"
    bind:clientWidth={shownWidth}
  >
    <img src={addressOf(sharper?.picture ?? picture)} alt="Page {page}" draggable="false" />
    {#if boxes.length > 0}
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" role="img" aria-label="The quoted words">
        {#each boxes as corners, index (index)}
          <polygon points={corners.join(" ")} {@attach index === 0 && shownWidth > 0 && reveal} />
        {/each}
      </svg>
    {/if}
  </div>
</div>

<style>
  .desk {
    display: flex;
    padding: 16px;
  }

  .sheet {
    position: relative;
    flex: none;
    width: calc(min(100%, var(--widest)) * var(--zoom));
    margin-inline: auto;
    background: #fff;
    box-shadow: 0 1px 8px rgb(0 0 0 / 0.2);
  }

  img,
  svg {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
  }

  /* The page is white in the dark too, so these are not the theme's colours. */
  polygon {
    fill: rgb(255 196 0 / 0.24);
    stroke: #c26a00;
    stroke-linejoin: round;
    stroke-width: 2px;
    vector-effect: non-scaling-stroke;
  }
</style>
