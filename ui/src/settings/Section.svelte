<script lang="ts">
  import type { Snippet } from "svelte";
  import { here } from "../route";
  import { SECTIONS, type SectionId } from "./sections";

  /** One with no `about` holds cards that say for themselves what they are. */
  type Props = { id: SectionId; about?: string; children: Snippet };
  const { id, about, children }: Props = $props();
  const { title } = $derived(SECTIONS[id]);

  /** What is above it grows as it is read, so it is kept in view until the owner takes over. */
  function arrive(section: HTMLElement) {
    const growing = new ResizeObserver(() => section.scrollIntoView({ block: "start" }));
    const leaving = new AbortController();
    leaving.signal.onabort = () => growing.disconnect();
    for (const type of ["wheel", "pointerdown", "keydown"]) {
      const options = { signal: leaving.signal, capture: true, passive: true };
      addEventListener(type, () => leaving.abort(), options);
    }
    growing.observe(section.parentElement ?? section);
    section.focus({ preventScroll: true });
    return () => leaving.abort();
  }
</script>

<section
  id="settings-{id}"
  class="stack"
  aria-label={about && title}
  tabindex="-1"
  {@attach here().id === id && arrive}
>
  {#if about}
    <div class="stack tight">
      <h2>{title}</h2>
      <p class="muted small">{about}</p>
    </div>
  {/if}
  {@render children()}
</section>

<style>
  section {
    outline: none;
    scroll-margin-top: 16px;
  }

  section:not(:has(*)) {
    display: none;
  }

  section[aria-label] {
    margin-bottom: 8px;
  }
</style>
