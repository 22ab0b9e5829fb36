<script lang="ts">
  import type { RuntimeStatus } from "../bus/protocol.generated";
  import Copyable from "../kit/Copyable.svelte";
  import Markdown from "../kit/Markdown.svelte";
  import { INSTALL_GUIDES } from "./words";

  /** Why a runtime is not ready, and the way to make it so. */
  const { status }: { status: RuntimeStatus } = $props();
  const { runtime, name, readiness, problem, signIn, hasKey, picked } = $derived(status);

  const guide = $derived(`[How to install ${name}](${INSTALL_GUIDES[runtime]})`);
</script>

{#if readiness === "signed_out" && !hasKey}
  <p class="small">
    To sign in, open your computer’s Terminal app, paste this line and press Enter. Then check
    again.
  </p>
  <Copyable text={signIn} />
{:else if problem && (readiness !== "missing" || picked)}
  <p class="small typed">{problem.message} {problem.hint}</p>
{/if}
{#if readiness === "missing" || readiness === "too_old"}
  <div class="small"><Markdown text={guide} /></div>
{/if}
