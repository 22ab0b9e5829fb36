<script lang="ts">
  import { onMount, untrack } from "svelte";
  import type { BusError, RuntimeStatus } from "../bus/protocol.generated";
  import Busy from "../kit/Busy.svelte";
  import OnDemand from "../kit/OnDemand.svelte";
  import Problem from "../kit/Problem.svelte";
  import { getMachine } from "./machine.svelte";
  import SignInSteps from "./SignInSteps.svelte";
  import { Signing } from "./signing.svelte";

  type Props = {
    status: RuntimeStatus;
    onready: () => void;
    onagain: () => void;
    oncancel: () => void;
  };
  const { status, onready, onagain, oncancel }: Props = $props();
  const machine = getMachine();
  const { runtime, name } = untrack(() => status);
  const signing = new Signing(runtime);
  let unfolded = $state(false);

  onMount(() => {
    void signing.follow().then(() => {
      const found = signing.state?.status;
      if (found?.readiness === "ready") onready();
      if (found) machine.note(found);
    });
    return async () => {
      await signing.cancel();
      if (!signing.state?.status) await machine.check(runtime);
    };
  });

  const failure = $derived.by((): BusError | undefined => {
    if (signing.error || !signing.over) return signing.error;
    const { status: found, lastWords } = signing.state ?? {};
    if (found && found.readiness !== "signed_out") return found.problem ?? undefined;
    const hint = lastWords ? `It last said:\n${lastWords}` : "The sign-in was stopped.";
    const owner = { hint: "Check that this computer is online, then try again." };
    return {
      code: "signed_out",
      message: `${name} is still signed out.`,
      hint,
      owner: lastWords ? owner : undefined,
    };
  });
</script>

<p class="muted">This is {name}’s own sign-in. City Hall keeps nothing that you enter.</p>

{#if signing.over}
  <Problem error={failure} retry={onagain} />
{:else if signing.state?.stage === "checking"}
  <Busy text="Checking the sign-in…" />
{:else if signing.state}
  <SignInSteps {name} asks={signing.state.asks} onanswer={(text) => signing.answer(text)} />
{:else}
  <Busy text="Waiting for {name}…" />
{/if}

<details bind:open={unfolded}>
  <summary class="muted small">Stuck? See everything that {name} shows</summary>
  {#if unfolded}
    <OnDemand load={() => import("../terminal/FixedTerminal.svelte")}>
      {#snippet children(FixedTerminal)}
        <FixedTerminal output={signing.output} ontype={(keys) => signing.type(keys)} />
      {/snippet}
    </OnDemand>
  {/if}
</details>

<div>
  <button type="button" class="button" onclick={oncancel}>Cancel</button>
</div>
