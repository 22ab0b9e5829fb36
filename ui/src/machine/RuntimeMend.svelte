<script lang="ts">
  import type { RuntimeStatus } from "../bus/protocol.generated";
  import Explained from "../kit/Explained.svelte";
  import GatewayOffer from "./GatewayOffer.svelte";
  import Install from "./Install.svelte";
  import { getMachine } from "./machine.svelte";
  import SignIn from "./SignIn.svelte";
  import { waitsForGateway } from "./words";

  const SIGN_IN_NOTES: Record<string, string> = {
    gemini:
      "A personal Google account no longer works. Use a key from Google AI Studio, or your organisation’s account.",
    opencode:
      "It also hosts free models, which are used only for an agent that you choose one for.",
  };

  /** Why a runtime is not ready, and the way to make it so. */
  const { status }: { status: RuntimeStatus } = $props();
  const { runtime, name, readiness, problem, hasKey, picked, version } = $derived(status);
  const machine = getMachine();

  const installing = $derived(machine.installs.progress.has(runtime));
  // One that told its version runs, so another copy would do no better.
  const needsCopy = $derived(problem && !version);
</script>

<GatewayOffer {status} />
{#if !installing && readiness === "signed_out" && !hasKey}
  {#if SIGN_IN_NOTES[runtime]}<p class="small">{SIGN_IN_NOTES[runtime]}</p>{/if}
  <SignIn {status} label="Sign in to {name}" primary={!waitsForGateway(status)} />
{:else if !installing && problem && (readiness !== "missing" || picked)}
  <div class="small"><Explained what={problem} advise={!needsCopy} /></div>
{/if}
{#if installing || needsCopy}<Install {status} />{/if}
