<script lang="ts">
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import Steps from "../kit/Steps.svelte";
  import { liveCommittee } from "./committee";
  import Progress from "./Progress.svelte";
  import { isOver, standing, STEPS, stepsDone, WHAT_IT_IS } from "./words";

  const { id }: { id: string } = $props();
  const city = getCity();
  const live = liveCommittee(city, () => id);
</script>

{#if live.value}
  {const committee = $derived(live.value)}
  {const { question, participants } = $derived(committee.brief)}
  <a class="card stack" href={city.href("committee", id)} aria-label="Committee: {question}">
    <div class="row">
      <h3 class="grow">{question}</h3>
      <Pill {...standing(committee)} />
    </div>
    {#if !committee.reveal && !isOver(committee.status)}<p class="muted small">{WHAT_IT_IS}</p>{/if}
    <Steps
      label="Progress"
      steps={STEPS}
      done={stepsDone(committee)}
      ended={isOver(committee.status)}
    />
    {#each participants as member (member)}
      <div class="row">
        <Avatar actor={member} />
        <span class="grow clip">{city.nameOf(member, committee.names)}</span>
        <Progress {committee} {member} />
      </div>
    {/each}
    {#if committee.closure}<p class="label">{committee.decisions.at(-1)?.outcome}</p>{/if}
  </a>
{:else}
  <Problem error={live.error} retry={live.refresh} />
{/if}

<style>
  a {
    gap: 9px;
  }
</style>
