<script lang="ts">
  import type { JoinRelay } from "../bus/protocol.generated";
  import { Attempt } from "../kit/attempt.svelte";
  import Busy from "../kit/Busy.svelte";
  import Field from "../kit/Field.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { bus } from "../live/core.svelte";

  const { ondone }: { ondone: () => void } = $props();

  type Leave = Omit<JoinRelay, "credential">;
  /** The refusals that the owner may overrule, each in so many words. */
  const OFFERS: Record<string, { label: string; leave: Leave } | undefined> = {
    no_keychain: { label: "Keep it in a file instead", leave: { inFile: true } },
    forbidden: { label: "Join without TLS", leave: { noTls: true } },
  };

  const joining = new Attempt();
  let credential = $state("");
  let given = $state.raw<Leave>({});
  // Keys that are in a locked keychain cannot be moved to the file, so it is offered only once.
  const offer = $derived(
    joining.error?.code === "no_keychain" && given.inFile
      ? undefined
      : OFFERS[joining.error?.code ?? ""],
  );

  function join(leave: Leave = {}) {
    given = { ...given, ...leave };
    void joining.run(() => bus.call("relay.join", { credential, ...given }).then(ondone));
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    join();
  }
</script>

<form class="stack" onsubmit={submit}>
  <Field
    label="Your credential for the relay"
    hint="Whoever runs the relay sends you one: paste their whole message. It goes in your computer’s keychain, and is never shown again."
  >
    {#snippet children(control)}
      <input
        {...control}
        type="password"
        required
        autocomplete="off"
        bind:value={credential}
        oninput={() => (given = {})}
      />
    {/snippet}
  </Field>
  {#if offer}
    <Problem error={joining.error}>
      <button {@attach meant} type="button" class="button" onclick={() => join(offer.leave)}>
        {offer.label}
      </button>
    </Problem>
  {:else}
    <Problem error={joining.error} />
  {/if}
  <div class="row">
    <button class="button primary" disabled={joining.busy}>Join the relay</button>
    {#if joining.busy}<Busy text="Trying it…" />{/if}
  </div>
</form>
