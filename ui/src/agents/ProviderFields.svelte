<script lang="ts">
  import type { Provider } from "../bus/protocol.generated";
  import Field from "../kit/Field.svelte";
  import type { Engine } from "../machine/engine";
  import { getMachine } from "../machine/machine.svelte";

  let { provider, engine = $bindable() }: { provider: Provider; engine: Engine } = $props();
  const machine = getMachine();
  const models = $props.id();

  /** The others have a usual model of their own. */
  const needsModel = $derived(["opencode", "kimi"].includes(engine.runtime));
</script>

<div class="columns">
  <Field name="model" label="Model at {provider.name}" optional={!needsModel}>
    {#snippet children(control)}
      <input
        {...control}
        list={models}
        required={needsModel}
        autocomplete="off"
        spellcheck="false"
        placeholder={provider.models.length > 0 ? "Choose or type one" : "Its name there"}
        bind:value={() => engine.model, (model) => (engine = { ...engine, model })}
      />
      <datalist id={models}>
        {#each provider.models as { id } (id)}<option value={id}></option>{/each}
      </datalist>
    {/snippet}
  </Field>
  <Field label="Through">
    {#snippet children(control)}
      <select
        {...control}
        bind:value={() => engine.runtime, (runtime) => (engine = { ...engine, runtime })}
      >
        {#each provider.runtimes as runtime (runtime)}
          <option value={runtime}>{machine.named(runtime)?.name}</option>
        {/each}
      </select>
    {/snippet}
  </Field>
</div>
