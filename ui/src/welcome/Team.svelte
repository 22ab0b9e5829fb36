<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import type { NewAgent } from "../agents/wizard/new-agent.svelte";
  import Starter from "../agents/wizard/Starter.svelte";
  import { getCity } from "../city/city";
  import { meant } from "../kit/meant";
  import Stage from "../kit/Stage.svelte";
  import Steps from "../kit/Steps.svelte";
  import { READY, STAGES, TEAMMATE } from "./first-run";
  import Member from "./Member.svelte";

  const { agent }: { agent: NewAgent } = $props();
  const city = getCity();

  const { agents } = $derived(city.overview);
  const suggested = $derived(agent.team.filter((place) => !place.agent));
  const wizard = city.href("new-agent", TEAMMATE);
  let leaving = $state(false);
  const unfinished = $derived(agent.draft.started && !leaving);
</script>

<Stage
  question="Who works in {city.overview.city.name}?"
  help="An agent is an AI assistant that looks after its own folders. One is enough to begin with, and you can add more at any time."
>
  {#snippet top()}<Steps label="Setting up" steps={STAGES} done={2} />{/snippet}

  {#if agents.length > 0}
    <ul class="plain stack" aria-label="In the city">
      {#each agents as one (one.slug)}
        <Member agent={one}><span class="pill good">Added</span></Member>
      {/each}
    </ul>
  {/if}
  {#if unfinished}
    <div class="card warn row">
      <p class="label grow">{agent.name} is half set up.</p>
      <button {@attach meant} class="button quiet" onclick={() => agent.draft.restart()}>
        Discard
      </button>
      <a class="button primary" href={wizard}>Carry on</a>
    </div>
  {/if}
  {#if suggested.length > 0}
    <section class="stack">
      <h2 class="eyebrow">Suggested for this line of work</h2>
      <ul class="plain stack" aria-label="Suggested">
        {#each suggested as { starter }, index (starter.role)}
          <Starter
            {starter}
            primary={index === 0 && agents.length === 0 && !unfinished}
            disabled={unfinished}
            onchoose={() => {
              leaving = true;
              agent.follow(starter);
              city.go("new-agent", TEAMMATE);
            }}
          />
        {/each}
      </ul>
    </section>
  {/if}

  {#snippet buttons()}
    {#if !unfinished}<a class="button" href={wizard}><Plus size={16} /> Make your own</a>{/if}
    <span class="grow"></span>
    <a class={["button", { primary: agents.length > 0 }]} href={city.href("new-agent", READY)}>
      {agents.length > 0 ? "That is everyone for now" : "Go on with only the chair"}
    </a>
  {/snippet}
</Stage>
