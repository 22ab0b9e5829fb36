<script lang="ts">
  import type { RuntimeStatus } from "../bus/protocol.generated";
  import { Attempt } from "../kit/attempt.svelte";
  import Busy from "../kit/Busy.svelte";
  import { meant } from "../kit/meant";
  import Modal from "../kit/Modal.svelte";
  import PathPicker from "../kit/PathPicker.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { MAKERS } from "./engine";
  import KeyForm from "./KeyForm.svelte";
  import { getMachine } from "./machine.svelte";
  import RuntimeMend from "./RuntimeMend.svelte";
  import SignIn from "./SignIn.svelte";
  import { badgeOf, whoPays } from "./words";

  const { status }: { status: RuntimeStatus } = $props();
  const machine = getMachine();
  const changing = new Attempt();
  let keying = $state(false);

  const { runtime, name, readiness, version, path, picked, hasKey } = $derived(status);
</script>

<li class="card stack" aria-label={name}>
  <div class="row">
    <h3>{name}</h3>
    <span class="muted small">by {MAKERS[runtime]?.maker}</span>
    {#if machine.checking.has(runtime)}
      <Busy text="Checking…" />
    {:else}
      <Pill {...badgeOf(status)} />
    {/if}
    <span class="grow"></span>
    <button type="button" class="button small" onclick={() => machine.check(runtime)}>
      Check again
    </button>
  </div>
  {#if readiness === "ready"}<p>{whoPays(status)}</p>{/if}
  <RuntimeMend {status} />
  <Problem error={machine.refusals.get(runtime) ?? changing.error} />

  <details>
    <summary class="muted small">
      {path ? "Program and account" : "I have it already"}
    </summary>
    <div class="stack">
      <p class="small">
        {#if path}
          {picked ? "Set to" : "Found at"}
          <code>{path}</code>{#if version}, version {version}{/if}.
        {:else}
          Show City Hall where its program is.
        {/if}
      </p>
      <PathPicker
        dialogs={[["program", "Choose its program…"]]}
        typing={{
          label: "Path of its program",
          placeholder: `~/.local/bin/${runtime}`,
          action: "Use this program",
        }}
        onpick={(path) => machine.pick(runtime, path)}
      />
      <fieldset class="row wrap" disabled={changing.busy}>
        {#if readiness === "ready" && !hasKey}<SignIn {status} label="Sign in again…" />{/if}
        {#if picked}
          <button class="button" onclick={() => changing.run(() => machine.pick(runtime, null))}>
            Find it automatically
          </button>
        {/if}
        {#if path}
          <button class="button" onclick={() => (keying = true)}>
            {hasKey ? "Replace the API key…" : "Give an API key…"}
          </button>
        {/if}
        {#if hasKey}
          <button
            {@attach meant}
            class="button"
            onclick={() => changing.run(() => machine.setKey(runtime, null))}
          >
            {status.gateway?.inUse ? "Stop using the gateway" : "Remove the API key"}
          </button>
        {/if}
      </fieldset>
    </div>
  </details>
</li>

<Modal bind:open={keying} title="An API key for {name}">
  <KeyForm {status} ondone={() => (keying = false)} />
</Modal>

<style>
  li {
    gap: 6px;
    padding-block: 12px;
  }
</style>
