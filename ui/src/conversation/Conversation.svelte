<script lang="ts" module>
  import { namesIn, placeName } from "../city/paths";
  import { Later } from "../kit/later.svelte";

  const contents = new Later(() => import("./contents"));
</script>

<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import { tick, untrack, type Snippet } from "svelte";
  import type {
    Actor,
    AgentStatus,
    ConversationId,
    QueuedMessage,
  } from "../bus/protocol.generated";
  import { holderOf } from "../city/agents";
  import { getCity, SEAT } from "../city/city";
  import { isWithOwner } from "../city/conversations";
  import { Attempt } from "../kit/attempt.svelte";
  import { Follower } from "../kit/follower";
  import { meant } from "../kit/meant";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";
  import { here } from "../route";
  import { addressed } from "./address";
  import { citationPattern } from "./cited";
  import Composer from "./Composer.svelte";
  import { lastFailure, passages } from "./entries";
  import Message from "./Message.svelte";
  import { LiveTranscript } from "./transcript.svelte";
  import Working from "./Working.svelte";

  type Props = {
    agent: AgentStatus;
    conversation: ConversationId;
    queued: QueuedMessage[];
    /** Shown until something has been said. */
    children: Snippet;
  };
  const { agent, conversation, queued, children }: Props = $props();
  const city = getCity();

  const follower: Follower = new Follower("end", {
    hasLater: () => transcript.hasLater,
    nearStart: () => transcript.readEarlier(),
    nearEnd: () => transcript.readLater(),
  });
  const transcript = untrack(() => new LiveTranscript(city, agent.slug, conversation, follower));

  let log = $state<HTMLElement>();
  let composer = $state<Composer>();
  export const focus = () => composer?.focus();
  export const dropDraft = () => composer?.dropDraft();

  // What the chair has set going stalls until its agents' requests are answered.
  const concernsIt = (one: { agent: string }) => agent.slug === SEAT || one.agent === agent.slug;
  const permissions = $derived(city.overview.permissions.filter(concernsIt));
  const chains = $derived(city.overview.chains.filter(concernsIt));
  const proposals = $derived(
    city.overview.pending.flatMap(({ matter, key }) =>
      agent.slug === SEAT && matter.type === "routine" && key.startsWith("proposal:")
        ? [matter.id]
        : [],
    ),
  );
  const awaitedCage = $derived(city.cageAwaitedBy(agent));
  const trouble = $derived(agent.turn || agent.presence === "limited" ? null : agent.trouble);
  // An unmet question keeps its "Try again" through a restart, and through answers elsewhere.
  const failure = $derived.by(() => {
    const last = transcript.hasLater ? undefined : lastFailure(transcript.entries ?? []);
    const isIdle = !agent.turn && agent.queued === 0;
    const isOpen = trouble?.code === last?.error.code || (last?.isUnmet && isIdle);
    return isOpen ? last : undefined;
  });
  // That failure is shown once, with its buttons.
  const entries = $derived((transcript.entries ?? []).filter(({ id }) => id !== failure?.id));

  const shown = $derived(passages(entries));
  const holdsAny = $derived(
    Boolean(failure ?? awaitedCage) ||
      [shown, proposals, chains, permissions].some(({ length }) => length > 0),
  );
  const parts = $derived(holdsAny ? contents.needed : contents.loaded);

  /** Whether these words ended a turn, as opposed to being said on the way. */
  function isAnswer(index: number): boolean {
    const after = shown.slice(index + 1, index + 3).map(({ entry }) => entry);
    const next = after.find(({ body }) => body.type !== "receipt");
    if (next) return next.body.type !== "tool";
    return !transcript.hasLater && agent.turn?.conversation !== conversation;
  }

  const sought = $derived(
    addressed().conversation === conversation ? addressed().entry : undefined,
  );
  $effect(() => {
    const entry = sought;
    void untrack(() => (entry ? seek(entry) : toEnd()));
  });
  $effect(() => {
    if (here().focus === "chair") focus();
  });

  async function seek(entry: number) {
    follower.pause();
    await Promise.all([transcript.readAround(entry), contents.load()]);
    await tick();
    const found = log?.querySelector<HTMLElement>(".sought");
    if (!found) return follower.toEnd();
    found.querySelector("details")?.setAttribute("open", "");
    follower.pause();
    found.scrollIntoView({ block: found.offsetHeight > innerHeight / 2 ? "start" : "center" });
  }

  async function toEnd() {
    if (transcript.hasLater || !transcript.entries) await transcript.readEnd();
    if (holdsAny) await contents.load();
    await tick();
    follower.toEnd();
  }

  const withdrawing = new Attempt();
  const takeBack = ({ envelopeId, text }: QueuedMessage) =>
    withdrawing.run(async () => {
      const { attachments } = await city.call("ask.withdraw", { envelopeId });
      composer?.restore(text, attachments);
    });

  const mounts = $derived(city.everyone.flatMap((it) => it.mounts.map(({ name }) => name)));
  const source = $derived(citationPattern(mounts));
  const pattern = $derived(new RegExp(source, "g"));

  async function forPrint(id: number) {
    const answer = await city.call("documents.answer", { agent: agent.slug, conversation, id });
    return parts?.forPrint(answer.text, answer.citations, pattern, namesIn(city)) ?? answer.text;
  }

  let previewed = $state.raw({ agent: "", reference: "" });
  let previewing = $state(false);

  function preview(reference: string, by?: Actor) {
    const author = (by && city.agent(by)) || agent;
    previewed = { agent: holderOf(reference, author, city.everyone), reference };
    previewing = true;
  }
</script>

<div class="conversation" data-drop-zone>
  <div class="scroll" {@attach follower.attach}>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
    <div class="column stack log" role="log" aria-label="Conversation" tabindex="0" bind:this={log}>
      {#if transcript.hasEarlier}
        <button class="button small more" onclick={() => transcript.readEarlier()}>
          Show earlier messages
        </button>
      {/if}
      {#if parts}{#each shown as { entry, tools }, index (entry.id)}
          <div class={["stack passage", { sought: entry.id === sought }]} data-entry={entry.id}>
            <parts.Passage {entry} {tools} agent={agent.slug} {pattern} oncite={preview} />
            {#if entry.body.type === "failed" && entry.body.error.code === "write_refused"}
              <div>
                <a class="button small" href={city.href("agent", agent.slug)}>See its folders</a>
              </div>
            {/if}
            {#if entry.body.type === "said" && isAnswer(index)}
              <parts.Export
                source={{ type: "answer", agent: agent.slug, conversation, id: entry.id }}
                markdown={() => forPrint(entry.id)}
                quiet
              />
            {/if}
          </div>
        {/each}{/if}
      {#if transcript.entries && shown.length === 0 && queued.length === 0}
        <div class="nothing-yet" data-placeholder>{@render children()}</div>
      {/if}
      {#if transcript.hasLater}
        <button class="button small more" onclick={() => transcript.readLater()}>
          Show later messages
        </button>
      {/if}
      <Problem error={transcript.error} retry={transcript.refresh} />
      {#if holdsAny}<Problem error={contents.error} retry={() => location.reload()} />{/if}
      {#if failure && parts}
        <parts.Trouble {agent} {conversation} failure={failure.error} />
      {:else if trouble && !failure && transcript.entries && !transcript.hasLater}
        <p class="muted small">
          {agent.name} could not finish something else.
          <a href={city.href("needs-you")}>See what happened</a>
        </p>
      {/if}
      {#each queued as message (message.envelopeId)}
        <Message
          agent={agent.slug}
          text={message.text}
          attachments={message.attachments}
          onopen={preview}
        >
          <div class="row small">
            <span class="muted grow">Queued</span>
            <button {@attach meant} class="button small" onclick={() => takeBack(message)}>
              Take back
            </button>
          </div>
        </Message>
      {/each}
      <Problem error={withdrawing.error} />
      {#if parts}{#if awaitedCage}<parts.CageNeed cage={awaitedCage} />{/if}
        {#each proposals as id (id)}<parts.Proposal {id} within={conversation} />{/each}
        {#each chains as chain (chain.envelopeId)}<parts.ChainCard {chain} />{/each}
        {#each permissions as permission (permission.id)}<parts.PermissionCard
            {permission}
          />{/each}{/if}
    </div>
  </div>

  <footer class="column stack">
    {#if transcript.hasLater}
      <button class="button small latest" onclick={toEnd}>
        <ArrowDown size={14} /> Go to the latest
      </button>
    {/if}
    <Working {agent} here={conversation} canTakeBack={queued.length > 0} />
    {#if isWithOwner(conversation)}
      <Composer bind:this={composer} {agent} {conversation} onsent={toEnd} />
    {/if}
  </footer>
</div>

<Modal bind:open={previewing} title={placeName(city, previewed.reference, previewed.agent)} wide>
  {#if contents.needed}{#key previewed}<contents.needed.Preview {...previewed} />{/key}{/if}
</Modal>

<style>
  .conversation {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }

  .column {
    width: min(760px, 100%);
    margin-inline: auto;
    padding: 24px;
  }

  .log {
    gap: 14px;
  }

  .nothing-yet {
    padding-top: max(0px, 30vh - 170px);
  }

  /* Offers of a first job need the room. */
  .nothing-yet:has(:global(section)) {
    padding-top: 0;

    :global(.empty) {
      padding-block: 0;
    }

    :global(.empty > .icon) {
      display: none;
    }
  }

  .passage {
    gap: 8px;
    scroll-margin: 24px;
  }

  .sought {
    border-radius: 4px;
    outline: 2px solid var(--accent);
    outline-offset: 6px;
  }

  .latest {
    position: absolute;
    bottom: 100%;
    left: 50%;
    box-shadow: var(--shadow);
    translate: -50% -6px;
  }

  .more {
    justify-self: center;
  }

  footer {
    position: relative;
    gap: 8px;
    padding-block: 6px 20px;
  }
</style>
