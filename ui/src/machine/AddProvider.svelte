<script lang="ts">
  import type { Provider } from "../bus/protocol.generated";
  import Modal from "../kit/Modal.svelte";
  import ProviderForm from "./ProviderForm.svelte";

  type Props = { label: string; primary?: boolean; onadded?: (provider: Provider) => void };
  const { label, primary = false, onadded }: Props = $props();
  let open = $state(false);

  function finish(provider: Provider) {
    open = false;
    onadded?.(provider);
  }
</script>

<button type="button" class={["button", { primary }]} onclick={() => (open = true)}>{label}</button>

<Modal bind:open title="Add a provider"><ProviderForm ondone={finish} /></Modal>
