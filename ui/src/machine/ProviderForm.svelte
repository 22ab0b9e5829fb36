<script lang="ts">
  import type { Dialect, Provider } from "../bus/protocol.generated";
  import { Attempt } from "../kit/attempt.svelte";
  import Busy from "../kit/Busy.svelte";
  import Field from "../kit/Field.svelte";
  import Problem from "../kit/Problem.svelte";
  import Keychain from "./Keychain.svelte";
  import { getMachine } from "./machine.svelte";

  type Known = { name: string; address: string; dialect: Dialect };
  const KNOWN: Known[] = [
    { name: "Anthropic", address: "https://api.anthropic.com", dialect: "anthropic" },
    { name: "OpenAI", address: "https://api.openai.com/v1", dialect: "openai" },
    {
      name: "Google AI Studio",
      address: "https://generativelanguage.googleapis.com",
      dialect: "gemini",
    },
    { name: "Moonshot AI", address: "https://api.moonshot.ai/v1", dialect: "openai" },
    { name: "OpenRouter", address: "https://openrouter.ai/api/v1", dialect: "openai" },
  ];
  const OTHER = "other";

  const { ondone }: { ondone: (provider: Provider) => void } = $props();
  const { providers } = getMachine();
  const saving = new Attempt();

  // Nothing is chosen at first, so that no key goes to a company by oversight.
  let chosen = $state("");
  let own = $state<Known>({ name: "", address: "", dialect: "openai" });
  let key = $state("");
  /** It has been kept, but did not answer. */
  let doubtful = $state.raw<Provider>();

  const known = $derived(KNOWN.find(({ name }) => name === chosen));

  function save(event: SubmitEvent) {
    event.preventDefault();
    void saving.run(async () => {
      const { name, address, dialect } = known ?? own;
      if (doubtful && doubtful.name !== name.trim()) await providers.remove(doubtful.id);
      doubtful = undefined;
      const added = await providers.add({ name, address, dialect, key: key.trim() || null });
      if (added.problem) doubtful = added;
      else ondone(added);
    });
  }
</script>

<form class="stack" onsubmit={save}>
  <Field
    label="Who is the key from?"
    hint={known && `It is sent to ${known.address}, and nowhere else.`}
  >
    {#snippet children(control)}
      <select {...control} required bind:value={chosen}>
        <option value="" disabled>Choose…</option>
        {#each KNOWN as { name } (name)}<option>{name}</option>{/each}
        <option value={OTHER}>Another provider, or my organisation’s gateway</option>
      </select>
    {/snippet}
  </Field>
  {#if chosen === OTHER}
    <Field
      name="address"
      label="Address"
      hint="The key and the agents’ documents are sent there, and nowhere else."
    >
      {#snippet children(control)}
        <input
          {...control}
          required
          autocomplete="off"
          spellcheck="false"
          placeholder="https://gateway.example.com/v1"
          bind:value={own.address}
        />
      {/snippet}
    </Field>
    <div class="columns">
      <Field name="name" label="Call it">
        {#snippet children(control)}
          <input {...control} required pattern=".*\S.*" autocomplete="off" bind:value={own.name} />
        {/snippet}
      </Field>
      <Field label="It is compatible with">
        {#snippet children(control)}
          <select {...control} bind:value={own.dialect}>
            <option value="openai">OpenAI (most are)</option>
            <option value="anthropic">Anthropic</option>
            <option value="gemini">Gemini</option>
          </select>
        {/snippet}
      </Field>
    </div>
  {/if}
  <Field
    name="key"
    label="API key"
    optional={chosen === OTHER}
    hint="Its provider bills you for each use."
  >
    {#snippet children(control)}
      <input
        {...control}
        type="password"
        required={chosen !== OTHER}
        autocomplete="off"
        bind:value={key}
      />
    {/snippet}
  </Field>
  <Keychain />
  <Problem error={saving.error ?? doubtful?.problem} />
  <div class="row wrap">
    <button class="button primary" aria-busy={saving.busy}>
      {doubtful ? "Try again" : "Add this provider"}
    </button>
    {#if doubtful}
      <button type="button" class="button" onclick={() => doubtful && ondone(doubtful)}>
        Keep it as it is
      </button>
    {/if}
    {#if saving.busy}<Busy text="Asking for its models…" />{/if}
  </div>
</form>
