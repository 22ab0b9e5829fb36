<script lang="ts">
  import AgentPage from "../agents/AgentPage.svelte";
  import Constitution from "../amendments/Constitution.svelte";
  import type { City, GuideTitle } from "../bus/protocol.generated";
  import Cities from "../cities/Cities.svelte";
  import { getCity } from "../city/city";
  import CommitteePage from "../committee/CommitteePage.svelte";
  import Decisions from "../committee/Decisions.svelte";
  import NewCommittee from "../committee/NewCommittee.svelte";
  import Files from "../files/Files.svelte";
  import Handoffs from "../handoffs/Handoffs.svelte";
  import OnDemand from "../kit/OnDemand.svelte";
  import Knowledge from "../knowledge/Knowledge.svelte";
  import Chronicle from "../ledger/Chronicle.svelte";
  import Lessons from "../lessons/Lessons.svelte";
  import type { Live } from "../live/live.svelte";
  import Memory from "../memory/Memory.svelte";
  import Motions from "../motions/Motions.svelte";
  import NeedsYou from "../needs/NeedsYou.svelte";
  import RegisterPage from "../registers/RegisterPage.svelte";
  import Registers from "../registers/Registers.svelte";
  import Reservations from "../reservations/Reservations.svelte";
  import Roads from "../roads/Roads.svelte";
  import { here } from "../route";
  import Routines from "../routines/Routines.svelte";
  import Records from "../routing/Records.svelte";
  import Settings from "../settings/Settings.svelte";
  import Tasks from "../tasks/Tasks.svelte";
  import Usage from "../usage/Usage.svelte";
  import AddAgent from "./AddAgent.svelte";
  import More from "./More.svelte";

  type Props = { cities: City[]; guides: Live<GuideTitle[]> };
  const { cities, guides }: Props = $props();
  const city = getCity();
  const { view, id } = $derived(here());
</script>

{#key view === "knowledge" || id}
  {#if view === "committee" && id}
    <CommitteePage {id} />
  {:else if view === "agent" && id}
    <AgentPage slug={id} />
  {:else if view === "new-agent"}
    <AddAgent />
  {:else if view === "files" || view === "changes"}
    <Files folder={id} />
  {:else if view === "decisions"}
    <Decisions />
  {:else if view === "new-committee"}
    <NewCommittee />
  {:else if view === "needs-you"}
    <NeedsYou />
  {:else if view === "tasks"}
    <Tasks {id} />
  {:else if view === "records"}
    <Records {id} />
  {:else if view === "lessons"}
    <Lessons {id} />
  {:else if view === "reservations"}
    <Reservations {id} />
  {:else if view === "chronicle"}
    <Chronicle />
  {:else if view === "motions"}
    <Motions {id} />
  {:else if view === "handoffs"}
    <Handoffs {id} />
  {:else if view === "constitution"}
    <Constitution {id} />
  {:else if view === "routines"}
    <Routines {id} />
  {:else if view === "registers" && id}
    <RegisterPage {id} />
  {:else if view === "registers"}
    <Registers />
  {:else if view === "roads"}
    <Roads {id} />
  {:else if view === "knowledge"}
    <Knowledge address={id} {guides} />
  {:else if view === "memory"}
    <Memory />
  {:else if view === "more"}
    <More />
  {:else if view === "cities"}
    <Cities {cities} />
  {:else if view === "usage"}
    <Usage />
  {:else if view === "settings" || view === "city"}
    <Settings />
  {:else if view === "help"}
    <OnDemand load={() => import("../help/Help.svelte")}>
      {#snippet children(Help)}<Help {id} city={city.id} />{/snippet}
    </OnDemand>
  {/if}
{/key}
