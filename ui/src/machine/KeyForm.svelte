<script lang="ts">
  import { untrack } from "svelte";
  import type { RuntimeStatus } from "../bus/protocol.generated";
  import { Attempt } from "../kit/attempt.svelte";
  import Busy from "../kit/Busy.svelte";
  import Field from "../kit/Field.svelte";
  import Problem from "../kit/Problem.svelte";
  import Keychain from "./Keychain.svelte";
  import { getMachine } from "./machine.svelte";

  const { status, ondone }: { status: RuntimeStatus; ondone: () => void } = $props();
  const machine = getMachine();
  const saving = new Attempt();
  let key = $state("");
  let address = $state(untrack(() => status.keyAddress ?? ""));

  function save(event: SubmitEvent) {
    event.preventDefault();
    void saving.run(() => machine.setKey(status.runtime, key.trim(), address).then(ondone));
  }
</script>

<form class="stack" onsubmit={save}>
  <p>
    <strong>A key is billed for each use</strong>, apart from any subscription. Every agent on
    {status.name}, in all your cities, will use it in place of your sign-in.
  </p>
  <Field name="key" label="API key">
    {#snippet children(control)}
      <input {...control} type="password" required autocomplete="off" bind:value={key} />
    {/snippet}
  </Field>
  <Field
    name="address"
    label="The address that it is for"
    hint="The key is sent there, and nowhere else."
  >
    {#snippet children(control)}
      <input {...control} required autocomplete="off" spellcheck="false" bind:value={address} />
    {/snippet}
  </Field>
  <Keychain />
  <Problem error={saving.error} />
  <div class="row">
    <button class="button primary" disabled={saving.busy}>Use this key</button>
    {#if saving.busy}<Busy text="Checking…" />{/if}
  </div>
</form>
