<script lang="ts">
  import Tile from "../kit/Tile.svelte";
  import { getCity } from "./city";

  const { actor, size }: { actor: string; size?: number } = $props();
  const city = getCity();
</script>

<Tile name={city.nameOf(actor)} colour={city.colourOf(actor)} {size} />
