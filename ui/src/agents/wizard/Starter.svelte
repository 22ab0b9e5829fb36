<script lang="ts">
  import type { Starter } from "../../bus/protocol.generated";
  import { getCity, NOBODY_COLOUR } from "../../city/city";
  import Tile from "../../kit/Tile.svelte";

  type Props = { starter: Starter; primary?: boolean; disabled?: boolean; onchoose: () => void };
  const { starter, primary = false, disabled = false, onchoose }: Props = $props();
  const city = getCity();
</script>

<li class="card row">
  <Tile name={starter.name} colour={NOBODY_COLOUR} size={36} />
  <div class="grow">
    <p class="label">{starter.name}</p>
    <p class="muted small">{city.roleName(starter.role)}. Give it {starter.folders}.</p>
  </div>
  <button
    type="button"
    class={["button", { primary }]}
    aria-label="Set up {starter.name}"
    {disabled}
    onclick={onchoose}
  >
    Set up
  </button>
</li>
