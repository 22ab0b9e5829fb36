<script lang="ts">
  import type { RelayStatus } from "../bus/protocol.generated";
  import { Attempt } from "../kit/attempt.svelte";
  import Busy from "../kit/Busy.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import Modal from "../kit/Modal.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { listed } from "../kit/words";
  import { bus } from "../live/core.svelte";
  import { Live } from "../live/live.svelte";
  import HostedRelay from "./HostedRelay.svelte";
  import JoinRelay from "./JoinRelay.svelte";

  const relay = new Live((ask) => ask("relay.get", {}));
  const hosted = new Live((ask) => ask("relay.hosted", {}));
  const checking = new Attempt();
  let checked = $state.raw<RelayStatus>();
  let joining = $state(false);
  let asking = $state(false);
  let keys = $state(false);

  // With no remote road there is no connection, so only a check knows how the relay is.
  const problem = $derived(
    relay.value?.connected ? null : (relay.value?.problem ?? checked?.problem),
  );

  async function check() {
    checked = await bus.call("relay.check", {});
    relay.refresh();
  }

  function changed() {
    [joining, asking, keys, checked] = [false, false, false, undefined];
    relay.refresh();
  }

  const leave = () => bus.call("relay.leave", { keys }).then(changed).finally(relay.refresh);
</script>

<Problem error={relay.error} retry={relay.refresh} />
{#if relay.value}
  {const { joined, mailbox, servers, exposed, store, connected } = $derived(relay.value)}
  <div class="card stack">
    {#if joined}
      <div class="row">
        <div class="grow">
          <p class="label">
            You are {mailbox}
            {hosted.value?.joined
              ? "on your own relay"
              : `at ${listed(servers.map((it) => it.replace(/^\w+:\/\//, "")))}`}
          </p>
          <p class="muted small">
            {store === "keychain"
              ? "The credential and your private keys are in your computer’s keychain."
              : "The credential and your private keys are in a file that only you can read."}
          </p>
        </div>
        {#if exposed}<Pill text="No TLS" tone="warn" />{/if}
        {#if connected}
          <Pill text="Connected" tone="good" />
        {:else if checked && !problem}
          <Pill text="It works" tone="good" />
        {/if}
      </div>
      <Problem error={checking.error ?? problem} />
      <div class="row wrap">
        <button class="button" disabled={checking.busy} onclick={() => checking.run(check)}>
          Try the relay
        </button>
        {#if !hosted.value?.joined}
          <button class="button" onclick={() => (joining = true)}>Replace the credential</button>
        {/if}
        <button class="button danger" onclick={() => (asking = true)}>Leave the relay…</button>
        {#if checking.busy}<Busy text="Trying it…" />{/if}
      </div>
    {:else}
      <div class="row">
        <p class="grow">You have joined none. Roads between your own cities need no relay.</p>
        {#if store}
          <button class="button quiet" onclick={() => (asking = keys = true)}>
            Delete my keys
          </button>
        {/if}
        <button class="button" onclick={() => (joining = true)}>Join a relay</button>
      </div>
    {/if}
  </div>
  <HostedRelay member={joined} onjoined={changed} />

  <Modal bind:open={joining} title={joined ? "Replace the credential" : "Join a relay"}>
    <JoinRelay ondone={changed} />
  </Modal>
  <Confirm
    bind:open={asking}
    title="Leave the relay?"
    yes="Leave the relay"
    no="Cancel"
    onconfirm={leave}
  >
    <p>No letter goes to or comes from another computer until you join again. None is lost.</p>
    <label class="row">
      <input type="checkbox" bind:checked={keys} />
      <span>Delete my private keys too. Everyone will need a new invitation from me.</span>
    </label>
  </Confirm>
{/if}
