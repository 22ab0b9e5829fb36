<script lang="ts">
  import type { RuntimeStatus } from "../bus/protocol.generated";
  import Install from "./Install.svelte";
  import { getMachine } from "./machine.svelte";
  import SignIn from "./SignIn.svelte";

  /** Why a runtime is not ready, and the way to make it so. */
  const { status }: { status: RuntimeStatus } = $props();
  const { runtime, name, readiness, problem, hasKey, picked, version } = $derived(status);
  const machine = getMachine();

  const installing = $derived(machine.installs.progress.has(runtime));
  // One that told its version runs, so another copy would do no better.
  const needsCopy = $derived(problem && !version);
</script>

{#if !installing && readiness === "signed_out" && !hasKey}
  <SignIn {status} label="Sign in to {name}" primary />
{:else if !installing && problem && (readiness !== "missing" || picked)}
  <p class="small typed">
    {problem.message}
    {#if !needsCopy}{problem.hint}{/if}
  </p>
{/if}
{#if installing || needsCopy}<Install {status} />{/if}
