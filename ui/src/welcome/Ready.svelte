<script lang="ts">
  import RuntimeProblem from "../agents/RuntimeProblem.svelte";
  import { getCity } from "../city/city";
  import FirstJobs from "../registers/FirstJobs.svelte";
  import ShortcutOffer from "../shortcuts/ShortcutOffer.svelte";
  import Stage from "../kit/Stage.svelte";
  import Steps from "../kit/Steps.svelte";
  import { getMachine } from "../machine/machine.svelte";
  import { isHeld } from "../machine/engine";
  import { STAGES, TEAM } from "./first-run";
  import Member from "./Member.svelte";

  const city = getCity();
  const machine = getMachine();
  machine.checkWhileShown();

  const held = $derived(
    machine.runtimes.filter((one) =>
      city.everyone.some((it) => it.runtime === one.runtime && isHeld(one, it)),
    ),
  );
  const first = $derived(city.overview.agents[0]);
</script>

<Stage
  question="{city.overview.city.name} is {held.length > 0 ? 'nearly ready' : 'ready'}"
  help={held.length > 0
    ? "Its agents need their AI app before they can answer. See to that now, or later in Settings."
    : "Talk to an agent about its folders, or take a question to the Hall. You can change anything on an agent’s page."}
>
  {#snippet top()}<Steps label="Setting up" steps={STAGES} done={3} />{/snippet}

  {#each held as { runtime } (runtime)}<RuntimeProblem {runtime} />{/each}
  {#each city.everyone as agent (agent.slug)}<FirstJobs {agent} />{/each}
  <ul class="plain stack" aria-label="In the city">
    {#each city.everyone as agent (agent.slug)}<Member {agent} />{/each}
  </ul>
  <ShortcutOffer />

  {#snippet buttons()}
    <a class="button" href={city.href("new-agent", TEAM)}>Back</a>
    <span class="grow"></span>
    <a class={["button", { primary: !first }]} href={city.href("hall")}>Go to the Hall</a>
    {#if first}
      <a class="button primary talk" href={city.href("agent", first.slug)}>
        <span class="clip">Talk to {first.name}</span>
      </a>
    {/if}
  {/snippet}
</Stage>

<style>
  .talk {
    max-width: 50%;
  }
</style>
