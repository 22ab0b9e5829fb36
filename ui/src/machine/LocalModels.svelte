<script lang="ts">
  import { onMount } from "svelte";
  import Busy from "../kit/Busy.svelte";
  import Markdown from "../kit/Markdown.svelte";
  import Problem from "../kit/Problem.svelte";
  import { engineAt, type Engine } from "./engine";
  import LocalModel from "./LocalModel.svelte";
  import { getMachine } from "./machine.svelte";

  /** Showing this is the owner's word to look for servers on this computer. */
  const { engine, onchoose }: { engine?: Engine; onchoose?: (engine: Engine) => void } = $props();
  const machine = getMachine();
  const { providers } = machine;
  onMount(() => void providers.find());

  const servers = $derived(providers.all.filter(({ server }) => server));
  const NONE =
    "**No model is running here.** Install [Ollama](https://ollama.com/download) or " +
    "[LM Studio](https://lmstudio.ai), which are free, and download a model in it that can use tools. " +
    "In LM Studio, also start its server. llama.cpp works too.";
</script>

<section class="stack" aria-label="Models on this computer">
  {#each servers as provider (provider.id)}
    <h3 class="eyebrow">In {provider.name}</h3>
    {#if providers.problems.has(provider.id)}
      <p class="small">{provider.name} does not answer. Open it, then look again.</p>
    {:else}
      <ul class="plain stack tight">
        {#each provider.models as model (model.id)}
          <LocalModel
            {provider}
            {model}
            chosen={engine?.provider === provider.id && engine.model === model.id}
            onchoose={onchoose && (() => onchoose(engineAt(provider, machine.runtimes, model.id)))}
          />
        {:else}
          <li class="small">It has no model yet. Download one in it that can use tools.</li>
        {/each}
      </ul>
    {/if}
  {:else}
    {#if !providers.finding.busy}<div class="small"><Markdown text={NONE} /></div>{/if}
  {/each}
  <Problem error={providers.finding.error} />
  <div class="row">
    <button type="button" class="button small" onclick={() => providers.find()}>Look again</button>
    {#if providers.finding.busy}<Busy text="Looking for Ollama, LM Studio and llama.cpp…" />{/if}
  </div>
</section>

<style>
  section.stack,
  ul.stack {
    gap: 6px;
  }
</style>
