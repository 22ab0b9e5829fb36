<!-- Opens a file in its own app. One that could run something there is shown here instead. -->
<script lang="ts">
  import type { BusError, Slug } from "../bus/protocol.generated";
  import { asBusError } from "../bus/refusal";
  import { getCity } from "../city/city";
  import Modal from "../kit/Modal.svelte";
  import { fileName } from "../kit/words";
  import Preview from "./Preview.svelte";

  const { agent, reference }: { agent?: Slug; reference: string } = $props();
  const city = getCity();

  let refusal = $state.raw<BusError>();
  const name = $derived(fileName(reference));

  const open = () =>
    city.call("documents.open", { agent, reference }).catch((why) => (refusal = asBusError(why)));
</script>

<button class="button small" aria-label="Open {name}" onclick={open}>Open</button>
<Modal bind:open={() => refusal !== undefined, () => (refusal = undefined)} title={name} wide>
  {#if refusal && refusal.code !== "not_found"}
    <p class="card warn small">{refusal.message} {refusal.hint}</p>
  {/if}
  <Preview {agent} {reference} />
</Modal>

<style>
  p {
    padding-block: 8px;
  }
</style>
