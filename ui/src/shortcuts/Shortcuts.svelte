<script lang="ts">
  import { getCity } from "../city/city";
  import ShortcutRow from "./ShortcutRow.svelte";

  const city = getCity();
</script>

{#if !city.overview.city.demo}
  <section class="card stack" aria-label="Shortcuts">
    <div class="stack tight">
      <h2>Shortcuts</h2>
      <p class="muted small">Open this city from your desktop. They follow its name and icon.</p>
    </div>
    <ShortcutRow title="To the chair" about="Opens ready for your next question." />
    <ShortcutRow hall title="To the map" about="Opens on who is doing what." />
  </section>
{/if}
