<script lang="ts">
  import SquarePen from "@lucide/svelte/icons/square-pen";
  import { untrack, type Snippet } from "svelte";
  import type { AgentStatus } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { isChat, isOfRoutine, isWithOwner, LISTED_AT_A_TIME, MAIN } from "../city/conversations";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";
  import type { Ask } from "../live/live.svelte";
  import { addressed, open } from "./address";
  import Conversation from "./Conversation.svelte";
  import Switcher from "./Switcher.svelte";

  type Props = {
    agent: AgentStatus;
    /** More buttons for its bar. */
    actions?: Snippet;
    /** Shown until something has been said. */
    children: Snippet;
  };
  const { agent, actions, children }: Props = $props();
  const city = getCity();
  const starting = new Attempt();

  let limit = LISTED_AT_A_TIME;
  // The latest is chosen once, so that news in another conversation never moves the reader.
  let latest: string | undefined;

  async function read(ask: Ask) {
    const sought = addressed().conversation;
    const also = [MAIN, latest, sought].flatMap((it) => (it && isChat(it) ? [it] : []));
    const all = await ask("conversation.list", { agent: agent.slug, limit, also });
    return { all, sought, more: all.length >= limit };
  }
  const list = city.live(read);
  const all = $derived(list.value?.all ?? []);
  const isListed = (id: string) => all.some((it) => it.id === id);

  // An address may lead to one that is not among the latest.
  const isSeeking = $derived.by(() => {
    const { conversation: it } = addressed();
    return Boolean(list.value && it && isChat(it) && !isListed(it) && it !== list.value.sought);
  });
  $effect(() => {
    if (isSeeking) untrack(list.refresh);
  });

  function showMore() {
    limit += LISTED_AT_A_TIME;
    list.refresh();
  }

  const id = $derived.by(() => {
    if (!list.value || isSeeking) return undefined;
    const { conversation } = addressed();
    if (conversation && (!isChat(conversation) || isListed(conversation))) return conversation;
    if (!latest || !isListed(latest))
      latest = all.find((it) => isWithOwner(it.id) && !isOfRoutine(it.id))?.id ?? MAIN;
    return latest;
  });
  const current = $derived(all.find((it) => it.id === id));

  // The first conversation keeps its id when it is erased, here or in another window.
  let erasures = $state(0);
  const hasMain = $derived(isListed(MAIN));
  $effect(() => {
    if (hasMain) return () => untrack(() => id === MAIN && erasures++);
  });

  let view = $state<Conversation>();
  let started = $state<string>();
  $effect(() => {
    if (id === started) view?.focus();
  });

  async function start() {
    const fresh = await city.call("conversation.start", { agent: agent.slug });
    list.value = await read((command, input) => city.call(command, input));
    open((started = fresh.id));
    view?.focus();
  }

  async function erase(conversation: string) {
    const erased = view;
    await city.call("conversation.erase", { agent: agent.slug, conversation });
    erased?.dropDraft();
  }
</script>

<div class="bar row">
  {#if id}<Switcher
      {agent}
      {all}
      {id}
      onerase={erase}
      onmore={list.value?.more ? showMore : undefined}
    />{/if}
  <span class="grow"></span>
  {@render actions?.()}
  <button
    class="button small quiet"
    aria-label="New conversation"
    title="Start afresh, with nothing remembered from the others"
    disabled={starting.busy || !city.overview.city.writable}
    onclick={() => starting.run(start)}
  >
    <SquarePen size={15} /> New
  </button>
</div>
<Problem error={list.error} retry={list.refresh} />
<Problem error={starting.error} />
{#if id}
  {#key `${id} ${erasures}`}
    <Conversation bind:this={view} {agent} conversation={id} queued={current?.queued ?? []}>
      {@render children()}
    </Conversation>
  {/key}
{/if}

<style>
  .bar {
    flex: none;
    gap: 0;
    padding: 5px 12px;
    border-bottom: 1px solid var(--line);
  }
</style>
