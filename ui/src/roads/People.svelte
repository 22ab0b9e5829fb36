<!-- Who may use the relay that this computer runs. -->
<script lang="ts">
  import type { Admission, HostedRelay } from "../bus/protocol.generated";
  import { Attempt } from "../kit/attempt.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import Copyable from "../kit/Copyable.svelte";
  import Field from "../kit/Field.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { reveal } from "../kit/reveal";
  import { bus } from "../live/core.svelte";
  import { personName } from "./words";

  const { hosted, onchanged }: { hosted: HostedRelay; onchanged: () => void } = $props();

  const admitting = new Attempt();
  let name = $state("");
  let admitted = $state.raw<Admission>();
  let chosen = $state("");
  let renewing = $state(false);
  let removing = $state(false);

  // A credential says where the relay is, so one made now would lead nowhere from another computer.
  const canAdmit = $derived(hosted.state === "running" && hosted.network);

  async function admit(name: string, replace: boolean) {
    admitted = await bus.call("relay.admit", { name, replace });
    onchanged();
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void admitting.run(() => admit(name, false).then(() => (name = "")));
  }

  async function remove() {
    await bus.call("relay.revoke", { name: chosen });
    if (admitted?.name === chosen) admitted = undefined;
    onchanged();
  }
</script>

{#if hosted.people.length > 0}
  <ul class="plain stack tight" aria-label="People on your relay">
    {#each hosted.people as person (person)}
      <li class="row">
        <span class="label clip grow">{personName(person)}</span>
        {#if canAdmit}
          <button
            class="button quiet small"
            aria-label="New credential for {personName(person)}"
            onclick={() => ([chosen, renewing] = [person, true])}
          >
            New credential
          </button>
        {/if}
        <button
          class="button quiet small"
          aria-label="Take out {personName(person)}"
          onclick={() => ([chosen, removing] = [person, true])}
        >
          Take out
        </button>
      </li>
    {/each}
  </ul>
{/if}

{#if canAdmit}
  <form class="stack" onsubmit={submit}>
    <Field label="Let someone in" hint="You get a credential for them: their key to your relay.">
      {#snippet children(control)}
        <div class="row">
          <input {...control} required maxlength="60" placeholder="Their name" bind:value={name} />
          <button {@attach meant} class="button">Let them in</button>
        </div>
      {/snippet}
    </Field>
    <Problem error={admitting.error} />
  </form>
{:else if hosted.state === "running"}
  <p class="muted small">To let someone in, first let other computers reach it.</p>
{/if}

{#if admitted}
  {#key admitted}
    <div class="stack tight secret" {@attach reveal}>
      <p role="status">
        <span class="label">Send this to {personName(admitted.name)} alone, by a private way.</span>
        It is secret, and is shown only now.
      </p>
      <Copyable text={admitted.message} long="The credential for {personName(admitted.name)}" />
    </div>
  {/key}
{/if}

<Confirm
  bind:open={renewing}
  title="Give {personName(chosen)} a new credential?"
  yes="Make a new one"
  no="Cancel"
  tone="primary"
  onconfirm={() => admit(chosen, true)}
>
  <p>
    Do this if theirs was lost, or if this computer’s address has changed. The old one stops
    working. Their roads and letters are kept.
  </p>
</Confirm>
<Confirm
  bind:open={removing}
  title="Take {personName(chosen)} out of your relay?"
  yes="Take them out"
  no="Cancel"
  onconfirm={remove}
>
  <p>Their credential stops working at once, and no letter goes to or comes from them.</p>
</Confirm>

<style>
  /* An invitation may stand right below it, and the two must not be taken for each other. */
  .secret {
    padding: 10px 12px;
    border: 1px solid var(--warn);
    border-radius: 10px;
    background: var(--warn-soft);
  }
</style>
