<script lang="ts">
  import Explained from "../kit/Explained.svelte";
  import Problem from "../kit/Problem.svelte";
  import { bus } from "../live/core.svelte";
  import { Live } from "../live/live.svelte";

  /** Where the secret that is being typed will be kept, or why it cannot be. */
  const secrets = new Live(() => bus.call("secrets.check", {}));
</script>

{#if secrets.value?.problem}
  <div class="card warn stack tight small">
    <p class="label">There is nowhere safe to keep it</p>
    <p>City Hall keeps secrets in the keychain, where your computer stores passwords.</p>
    <Explained what={secrets.value.problem} />
    <button type="button" class="button small" onclick={secrets.refresh}>Check again</button>
  </div>
{:else if secrets.value}
  <p class="muted small">
    {secrets.value.store === "keychain"
      ? "It goes in your computer’s keychain, and is never shown again."
      : "It goes in a file that only you can read, because City Hall was set to use no keychain."}
  </p>
{/if}
<Problem error={secrets.error} retry={secrets.refresh} />
