<!-- One conversation of a removed agent. Nothing more can be said in it. -->
<script lang="ts">
  import { onMount, untrack } from "svelte";
  import type { ConversationId, Slug } from "../bus/protocol.generated";
  import { placeName } from "../city/paths";
  import { holderOf } from "../city/agents";
  import { getCity } from "../city/city";
  import Preview from "../documents/Preview.svelte";
  import { Follower } from "../kit/follower";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";
  import { citationPattern } from "./cited";
  import { passages } from "./entries";
  import Passage from "./Passage.svelte";
  import { LiveTranscript } from "./transcript.svelte";

  type Props = { agent: Slug; query: string; conversation: ConversationId };
  const { agent, query, conversation }: Props = $props();
  const city = getCity();

  const follower: Follower = new Follower("end", {
    hasLater: () => transcript.hasLater,
    nearStart: () => transcript.readEarlier(),
    nearEnd: () => transcript.readLater(),
  });
  const transcript = untrack(() => new LiveTranscript(city, query, conversation, follower));
  onMount(() => void transcript.readEnd());

  // A file can be shown only through someone who still has its folder.
  const mounts = $derived(city.everyone.flatMap((it) => it.mounts.map(({ name }) => name)));
  const pattern = $derived(new RegExp(citationPattern(mounts), "g"));
  let cited = $state<string>();
  const holder = $derived(holderOf(cited ?? "", city.overview.seat, city.everyone));
</script>

<div class="scroll" {@attach follower.attach}>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
  <div class="page narrow stack" role="log" aria-label="Conversation" tabindex="0">
    {#if transcript.hasEarlier}
      <button class="button small" onclick={() => transcript.readEarlier()}>
        Show earlier messages
      </button>
    {/if}
    {#each passages(transcript.entries ?? []) as { entry, tools } (entry.id)}
      <div class="stack" data-entry={entry.id}>
        <Passage {entry} {tools} {agent} {pattern} oncite={(it) => (cited = it)} />
      </div>
    {/each}
    {#if transcript.hasLater}
      <button class="button small" onclick={() => transcript.readLater()}>
        Show later messages
      </button>
    {/if}
    <Problem error={transcript.error} retry={transcript.refresh} />
  </div>
</div>

<Modal
  bind:open={() => !!cited, () => (cited = undefined)}
  title={cited ? placeName(city, cited, holder) : ""}
  wide
>
  {#if cited}
    <Preview agent={holder} reference={cited} />
  {/if}
</Modal>
