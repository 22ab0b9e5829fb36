<script lang="ts">
  import { getCity } from "../city/city";
  import ShortcutRow from "./ShortcutRow.svelte";

  const city = getCity();
</script>

{#if !city.overview.city.demo}
  <div class="card">
    <ShortcutRow
      title="A shortcut to this city"
      about="Come back to it straight from your desktop."
    />
  </div>
{/if}
