<script lang="ts">
  import type { Snippet } from "svelte";
  import { here } from "../route";
  import { SECTIONS, type SectionId } from "./sections";
  import { show } from "./show";

  /** One with no `about` holds cards that say for themselves what they are. */
  type Props = { id: SectionId; about?: string; children: Snippet };
  const { id, about, children }: Props = $props();
  const { title } = $derived(SECTIONS[id]);
</script>

<section
  id="settings-{id}"
  class="stack"
  aria-label={about && title}
  tabindex="-1"
  {@attach here().id === id && show}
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
