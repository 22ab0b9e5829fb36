<script lang="ts">
  import { NewAgent } from "../agents/wizard/new-agent.svelte";
  import Wizard from "../agents/wizard/Wizard.svelte";
  import { getCity } from "../city/city";
  import { getMachine } from "../machine/machine.svelte";
  import { here } from "../route";
  import { READY, TEAM, TEAMMATE } from "../welcome/first-run";
  import Ready from "../welcome/Ready.svelte";
  import Team from "../welcome/Team.svelte";

  const city = getCity();
  const agent = new NewAgent(city, getMachine());
  const { id } = $derived(here());

  function done(slug?: string) {
    if (id === TEAMMATE) city.go("new-agent", TEAM);
    else city.go(slug ? "agent" : "hall", slug);
  }
</script>

{#if id === READY}
  <Ready />
{:else if agent.draft.loaded}
  {#if id === TEAM}<Team {agent} />{:else}<Wizard {agent} ondone={done} />{/if}
{/if}
