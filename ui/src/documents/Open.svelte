<!-- Opens a file in its own app. One that could run something there is shown here instead. -->
<script lang="ts">
  import type { BusError, Slug } from "../bus/protocol.generated";
  import { asBusError } from "../bus/refusal";
  import { getCity } from "../city/city";
  import { placeName } from "../city/paths";
  import Explained from "../kit/Explained.svelte";
  import Modal from "../kit/Modal.svelte";
  import Preview from "./Preview.svelte";

  const { agent, reference }: { agent?: Slug; reference: string } = $props();
  const city = getCity();

  let refusal = $state.raw<BusError>();
  const name = $derived(placeName(city, reference, agent));

  const open = () =>
    city.call("documents.open", { agent, reference }).catch((why) => (refusal = asBusError(why)));
</script>

<button class="button small" aria-label="Open {name}" onclick={open}>Open</button>
<Modal bind:open={() => refusal !== undefined, () => (refusal = undefined)} title={name} wide>
  {#if refusal && refusal.code !== "not_found"}
    <div class="card warn small"><Explained what={refusal} /></div>
  {/if}
  <Preview {agent} {reference} />
</Modal>

<style>
  div {
    padding-block: 8px;
  }
</style>
