<script lang="ts">
  import type { RuntimeStatus } from "../bus/protocol.generated";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { listed } from "../kit/words";
  import { getMachine } from "./machine.svelte";
  import { hostOf, waitsForGateway } from "./words";

  /** A gateway in the owner's own settings. Nothing, if there is none or it is in use. */
  const { status, onused }: { status: RuntimeStatus; onused?: () => void } = $props();
  const { runtime, name, gateway, path } = $derived(status);
  const machine = getMachine();
  const using = new Attempt();
</script>

{#if path && gateway && !gateway.inUse}
  <div class="stack tight">
    <p class="small">
      You have set {name} up for <strong>{hostOf(gateway.address)}</strong>, in
      {listed(gateway.settings)}. Use it, and agents’ documents {gateway.hasKey
        ? "and your key for it"
        : ""}
      go there.
    </p>
    <div>
      <button
        {@attach meant}
        type="button"
        class={["button", { primary: waitsForGateway(status) }]}
        aria-busy={using.busy}
        onclick={() => using.run(() => machine.useGateway(runtime).then(onused))}
      >
        Use my gateway
      </button>
    </div>
    <Problem error={using.error} />
  </div>
{/if}
