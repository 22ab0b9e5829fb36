<script lang="ts">
  import ExternalLink from "@lucide/svelte/icons/external-link";
  import type { SignInAsks } from "../bus/protocol.generated";
  import { host } from "../host";
  import { Attempt } from "../kit/attempt.svelte";
  import Busy from "../kit/Busy.svelte";
  import Copyable from "../kit/Copyable.svelte";
  import Field from "../kit/Field.svelte";
  import Problem from "../kit/Problem.svelte";

  type Props = { name: string; asks: SignInAsks; onanswer: (text: string) => Promise<unknown> };
  const { name, asks, onanswer }: Props = $props();
  const { link, code, question, choices } = $derived(asks);

  const opening = new Attempt();
  const answering = new Attempt();
  let typed = $state("");

  const site = $derived(link?.split(/[/?#]/)[2]?.split("@").at(-1));

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void answering.run(() => onanswer(typed).then(() => (typed = "")));
  }
</script>

{#if link}
  <div class="row wrap">
    <button
      type="button"
      class="button primary"
      onclick={() => opening.run(() => host.openLink(link))}
    >
      Open the sign-in page <ExternalLink size={16} />
    </button>
    <span class="muted small">It opens {site} in your browser. Come back here afterwards.</span>
  </div>
{/if}
{#if code}
  <div class="stack tight">
    <p class="label">If the page asks for a code, give it this one</p>
    <Copyable text={code} />
  </div>
{/if}
{#if choices.length > 0}
  <fieldset class="stack tight" disabled={answering.busy}>
    <legend class="label">{question}</legend>
    <div class="row wrap">
      {#each choices as choice, index (index)}
        <button type="button" class="button" onclick={() => answering.run(() => onanswer(choice))}>
          {choice}
        </button>
      {/each}
    </div>
  </fieldset>
{:else if question}
  <form class="row answer" onsubmit={submit}>
    <div class="grow">
      <Field label={question}>
        {#snippet children(control)}
          <input {...control} type="password" required autocomplete="off" bind:value={typed} />
        {/snippet}
      </Field>
    </div>
    <button class="button" disabled={answering.busy}>Continue</button>
  </form>
{:else}
  <Busy text={link ? "Waiting for you to sign in…" : `Waiting for ${name}…`} />
{/if}
<Problem error={opening.error ?? answering.error} />

<style>
  .answer {
    align-items: end;
  }
</style>
