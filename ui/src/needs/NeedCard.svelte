<script lang="ts">
  import type { Need } from "../bus/protocol.generated";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import ChainCard from "../conversation/ChainCard.svelte";
  import Trouble from "../conversation/Trouble.svelte";
  import Working from "../conversation/Working.svelte";
  import Explained from "../kit/Explained.svelte";
  import Problem from "../kit/Problem.svelte";
  import PermissionCard from "../permissions/PermissionCard.svelte";
  import CageNeed from "../machine/CageNeed.svelte";
  import BudgetCard from "./BudgetCard.svelte";
  import CommitteeNeed from "./CommitteeNeed.svelte";
  import { getInbox } from "./inbox";
  import MatterNeed from "./MatterNeed.svelte";
  import RoutineNeed from "./RoutineNeed.svelte";

  const { need }: { need: Need } = $props();
  const city = getCity();
  const inbox = getInbox();

  const { about, title } = $derived(need);
  const agent = $derived("agent" in about ? city.agent(about.agent) : undefined);
</script>

{#if about.type === "permission"}
  <PermissionCard permission={about.permission} />
{:else if about.type === "chain"}
  <ChainCard chain={about.chain} />
{:else if about.type === "committee"}
  <CommitteeNeed committee={about.committee} />
{:else if about.type === "matter" && about.matter.type === "cage" && city.cage}
  <CageNeed cage={city.cage} />
{:else if about.type === "matter" && (about.matter.type === "routine" || about.matter.type === "register")}
  <RoutineNeed {need} id={about.matter.id} />
{:else if about.type === "matter"}
  <MatterNeed {need} matter={about.matter} />
{:else if about.type === "budget"}
  <BudgetCard {need} />
{:else if about.type === "stall" && agent}
  <Working {agent} />
{:else if about.type === "failure" && agent}
  <div class="card stack">
    <h3 class="row"><Avatar actor={agent.slug} /> {title}</h3>
    <Trouble {agent}>
      <a class="button" href={city.href("agent", agent.slug)}>Go to {agent.name}</a>
    </Trouble>
  </div>
{:else if about.type === "fault"}
  {const { path, line, message } = $derived(about.fault)}
  <div class="card stack tight">
    <h3>{title}</h3>
    <Explained what={message} />
    <p>
      <code>{path}</code>{#if line !== null}, line {line}{/if}
    </p>
    <div class="row">
      <p class="muted small grow">
        It is left as it is. Mend it, or put back a copy from a backup.
      </p>
      <button class="button small" onclick={inbox.refresh}>Look again</button>
    </div>
  </div>
{:else if about.type === "unreachable"}
  <div class="card stack">
    <h3>{title}</h3>
    <Problem error={about.error} retry={inbox.refresh} />
  </div>
{/if}
