<!-- What an agent could do with its folders, each begun by one press. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import MessageCircle from "@lucide/svelte/icons/message-circle";
  import Table from "@lucide/svelte/icons/table-2";
  import type { AgentStatus, JobOffer } from "../bus/protocol.generated";
  import { getCity, SEAT } from "../city/city";
  import { folderOf } from "../city/routines";
  import { hrefOfConversation } from "../conversation/address";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { counted } from "../kit/words";
  import { Live, whenChanged } from "../live/live.svelte";

  const { agent }: { agent: AgentStatus } = $props();
  const city = getCity();
  const starting = new Attempt();

  const mayStart = $derived(
    city.overview.city.writable && !city.overview.city.demo && !city.fallsToOwner(agent.slug),
  );
  const offers = new Live(async () =>
    mayStart && agent.mounts.length > 0 ? city.call("routine.offers", { agent: agent.slug }) : [],
  );
  whenChanged(() => [mayStart, agent.mounts], offers.refresh);

  async function start({ job }: JobOffer) {
    const { slug } = agent;
    if (job.type === "routine") {
      return city.go("registers", (await city.call("routine.set", { plan: job.plan })).id);
    }
    const { id: conversation } = await city.call("conversation.start", { agent: slug });
    await city.call("ask", { agent: slug, text: job.text, conversation });
    location.hash = hrefOfConversation(city, slug, conversation);
  }
</script>

{#if offers.value?.length}
  {const heading = $derived(`A first job for ${agent.slug === SEAT ? "the chair" : agent.name}`)}
  <section class="stack" aria-label={heading}>
    <h2 class="eyebrow">{heading}</h2>
    <ul class="plain stack">
      {#each offers.value as offer (offer.title)}
        {const Icon = $derived(offer.job.type === "routine" ? Table : MessageCircle)}
        <li>
          <button
            {@attach meant}
            class="card row"
            disabled={starting.busy}
            onclick={() => starting.run(() => start(offer))}
          >
            <span class="icon"><Icon size={18} /></span>
            <span class="grow">
              <span class="label">{offer.title}</span>
              <span class="muted small">
                {offer.about}
                {counted(offer.files, "document")} in {folderOf(city, agent.slug, offer.folder)}.
              </span>
            </span>
            <ChevronRight size={16} color="var(--muted)" />
          </button>
        </li>
      {/each}
    </ul>
    <Problem error={starting.error} />
  </section>
{/if}

<style>
  section,
  ul.stack {
    gap: 8px;
    width: 100%;
    text-align: start;
    text-wrap: wrap;
  }

  button {
    gap: 12px;
    width: 100%;
    padding: 10px 12px;
  }

  button:hover {
    border-color: var(--accent);
  }

  .grow {
    display: grid;
  }

  .icon {
    display: grid;
    flex: none;
    padding: 8px;
    border-radius: 10px;
    background: var(--accent-soft);
    color: var(--accent);
  }
</style>
