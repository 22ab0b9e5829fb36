<script lang="ts">
  import { untrack } from "svelte";
  import type { CityId } from "../bus/protocol.generated";
  import { liveIcon } from "./icon";

  /** For another city or size, make another: inside a keyed block, for one. */
  const { city, size = 24 }: { city: CityId; size?: number } = $props();

  const pixels = untrack(() => Math.round(size * Math.max(1, devicePixelRatio)));
  const icon = untrack(() => liveIcon(city, pixels));

  // A canvas, since the window's content policy admits no image from a `data:` address.
  function draw(canvas: HTMLCanvasElement) {
    if (!icon.value) return;
    const bytes = Uint8Array.from(atob(icon.value.png), (byte) => byte.charCodeAt(0));
    let current = true;
    void createImageBitmap(new Blob([bytes], { type: "image/png" })).then((image) => {
      // Without the hint, WebKit gives the canvas a layer of its own on the graphics card.
      const pen = current ? canvas.getContext("2d", { willReadFrequently: true }) : null;
      pen?.clearRect(0, 0, pixels, pixels);
      pen?.drawImage(image, 0, 0);
    });
    return () => (current = false);
  }
</script>

<canvas aria-hidden="true" width={pixels} height={pixels} style:--size="{size}px" {@attach draw}
></canvas>

<style>
  canvas {
    flex: none;
    width: var(--size);
    height: var(--size);
  }
</style>
