<script lang="ts">
  import RoleSelect from "../agents/RoleSelect.svelte";
  import RuntimeChoices from "../agents/RuntimeChoices.svelte";
  import type { Catalogue } from "../bus/protocol.generated";
  import { Refusal } from "../bus/refusal";
  import { BLANK_ROLE } from "../city/city";
  import { GENERAL, generalFirst } from "../city/domains";
  import { Attempt } from "../kit/attempt.svelte";
  import Field from "../kit/Field.svelte";
  import { KeptDraft } from "../kit/kept.svelte";
  import Problem from "../kit/Problem.svelte";
  import Steps from "../kit/Steps.svelte";
  import { bus } from "../live/core.svelte";
  import { getMachine } from "../machine/machine.svelte";
  import { engineOf, engineToOffer } from "../machine/engine";
  import { go } from "../route";
  import { STAGES, TEAM } from "./first-run";

  const MAX_NAME_CHARACTERS = 80;

  const { catalogue }: { catalogue: Catalogue } = $props();
  const machine = getMachine();

  const blank = {
    at: 0,
    name: "",
    domain: "",
    goal: "",
    role: "",
    runtime: "",
    provider: "",
    model: "",
    isPrivate: false,
  };
  const draft = new KeptDraft("new-city", blank);
  const creating = new Attempt();

  const answers = $derived(draft.value);
  const domain = $derived(catalogue.domains.find(({ id }) => id === (answers.domain || GENERAL)));
  const role = $derived(answers.role || (domain?.roles[0] ?? BLANK_ROLE));
  const engine = $derived(answers.runtime ? engineOf(answers) : engineToOffer(machine.runtimes));
  const isLocal = $derived(Boolean(machine.providers.named(engine.provider)?.server));

  const focus = (element: HTMLElement) => element.focus();

  function advance(event: SubmitEvent) {
    event.preventDefault();
    void creating.run(answers.at > 0 ? create : checkName);
  }

  /** A name is refused beside its field, and not a step later. */
  async function checkName() {
    const name = answers.name.trim();
    const cities = await bus.call("cities.list", {});
    const other = cities.find((it) => it.name.toLowerCase() === name.toLowerCase());
    if (other || [...name].length > MAX_NAME_CHARACTERS) {
      const message = other
        ? `You already have a city called “${other.name}”.`
        : `A name stops at ${MAX_NAME_CHARACTERS} characters.`;
      throw new Refusal({ code: "invalid_input", message, hint: "Choose another name." });
    }
    answers.at = 1;
  }

  async function create() {
    const { name, goal } = answers;
    const { runtime, provider, model } = engine;
    // Until its provider is set, the chair has no runtime that could reach that runtime's maker.
    const first = provider ? null : runtime;
    const city = await bus.call("cities.create", {
      name,
      goal,
      domain: domain?.id,
      role,
      runtime: first,
    });
    if (isLocal && answers.isPrivate) await bus.call("cities.private", { private: true }, city.id);
    if (provider || model) await bus.call("seat.set", engine, city.id);
    draft.finish();
    go({ city: city.id, view: "new-agent", id: TEAM });
  }
</script>

{#if draft.loaded}
  <form class="card" aria-label="Create a city" onsubmit={advance}>
    <Steps label="Setting up" steps={STAGES} done={answers.at} onback={(at) => (answers.at = at)} />
    <div class="scroll stack">
      {#if answers.at === 0}
        <h2>Create a city</h2>
        <Field name="name" label="City name">
          {#snippet children(control)}
            <input
              {...control}
              name="name"
              required
              pattern=".*\S.*"
              autocomplete="off"
              placeholder="Home, Office, Bakery…"
              bind:value={answers.name}
              {@attach focus}
            />
          {/snippet}
        </Field>
        <Field label="Line of work" hint={domain?.summary}>
          {#snippet children(control)}
            <select
              {...control}
              name="domain"
              bind:value={() => domain?.id, (id) => (answers.domain = id ?? "")}
            >
              {#each generalFirst(catalogue.domains) as { id, name } (id)}<option value={id}>
                  {name}
                </option>{/each}
            </select>
          {/snippet}
        </Field>
        <Field name="goal" label="Goal" optional hint="Every agent keeps it in mind.">
          {#snippet children(control)}
            <input
              {...control}
              name="goal"
              autocomplete="off"
              placeholder="Answer every customer within a day"
              bind:value={answers.goal}
            />
          {/snippet}
        </Field>
      {:else}
        <div class="stack tight">
          <h2 tabindex="-1" {@attach focus}>Who chairs {answers.name}?</h2>
          <p class="muted small">The chair leads the other agents. An AI app does its thinking.</p>
        </div>
        <RuntimeChoices
          chair
          bind:engine={() => engine, (engine) => Object.assign(answers, engine)}
        />
        {#if isLocal}
          <label class="row">
            <input type="checkbox" bind:checked={answers.isPrivate} />
            <span class="label">Make it private: nothing leaves this computer</span>
          </label>
        {/if}
        <RoleSelect
          label="Chair’s role"
          {catalogue}
          domain={domain?.id}
          bind:role={() => role, (role) => (answers.role = role)}
        />
      {/if}
    </div>
    <Problem error={creating.error ?? draft.error} />
    <footer class="row">
      {#if answers.at > 0}
        <button type="button" class="button" onclick={() => (answers.at = 0)}>Back</button>
      {/if}
      <span class="grow"></span>
      <button class="button primary" disabled={creating.busy}>
        {answers.at > 0 ? "Create the city" : "Next: the chair"}
      </button>
    </footer>
  </form>
{/if}

<style>
  form {
    display: flex;
    flex-direction: column;
    gap: 16px;
    max-height: calc(100vh - 40px);
    padding: 24px;
    border-radius: 16px;
  }

  /* The room around it keeps a focus ring from being cut. */
  .scroll {
    flex: auto;
    gap: 16px;
    margin: -4px -12px;
    padding: 4px 12px;
  }

  h2 {
    outline: none;
    font-size: 18px;
  }
</style>
