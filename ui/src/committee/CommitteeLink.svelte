<script lang="ts">
  import type { Summary } from "../bus/protocol.generated";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import Elapsed from "../kit/Elapsed.svelte";
  import Pill from "../kit/Pill.svelte";
  import { listed, moment } from "../kit/words";
  import { DEED, STATUS } from "./words";

  const { committee }: { committee: Summary } = $props();
  const city = getCity();

  // The chair's duty comes last, and is the one that matters when there are several.
  const duty = $derived(committee.waiting.at(-1));
  const owing = $derived(
    committee.waiting
      .filter(({ step }) => step === duty?.step)
      .map((one) => (city.fallsToOwner(one.actor) ? "you" : city.nameOf(one.actor))),
  );
</script>

<a
  class={["card stack", { warn: committee.needsOwner }]}
  href={city.href("committee", committee.id)}
>
  <div class="stack tight">
    <h3>{committee.question}</h3>
    {#if duty}
      <p class="muted small">
        Waiting for {listed(owing)} to {DEED[duty.step]} · <Elapsed since={duty.since} />
      </p>
    {:else}
      {#if committee.outcome && committee.status === "closed"}<p>{committee.outcome}</p>{/if}
      <p class="muted small">{moment(committee.updatedAt)}</p>
    {/if}
  </div>
  <div class="row wrap">
    <span class="members row wrap grow">
      {#each committee.participants.filter((slug) => city.agent(slug)) as actor (actor)}
        <Avatar {actor} size={20} />
      {/each}
    </span>
    <Pill
      {...committee.needsOwner ? { text: "Needs you", tone: "warn" } : STATUS[committee.status]}
    />
  </div>
</a>

<style>
  h3 {
    display: -webkit-box;
    overflow: hidden;
    font-size: 14px;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }

  .members {
    flex-basis: auto;
    gap: 4px;
  }
</style>
