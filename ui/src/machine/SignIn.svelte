<script lang="ts">
  import type { RuntimeStatus } from "../bus/protocol.generated";
  import Modal from "../kit/Modal.svelte";
  import OnDemand from "../kit/OnDemand.svelte";

  type Props = { status: RuntimeStatus; label: string; primary?: boolean; onready?: () => void };
  const { status, label, primary = false, onready }: Props = $props();

  let open = $state(false);
  let tries = $state(0);

  function finish() {
    open = false;
    onready?.();
  }
</script>

<div>
  <button type="button" class={["button", { primary }]} onclick={() => (open = true)}>
    {label}
  </button>
</div>

<Modal bind:open title="Sign in to {status.name}" wide>
  {#key tries}
    <OnDemand load={() => import("./SignInCard.svelte")}>
      {#snippet children(SignInCard)}
        <SignInCard
          {status}
          onready={finish}
          onagain={() => tries++}
          oncancel={() => (open = false)}
        />
      {/snippet}
    </OnDemand>
  {/key}
</Modal>
