<script lang="ts">
  import Cited from "../citations/Cited.svelte";
  import { provideCitations } from "../citations/steps";
  import { getCity } from "../city/city";
  import Backlinks from "../handoffs/Backlinks.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { listed, moment } from "../kit/words";
  import Floor from "./Floor.svelte";
  import Result from "./Result.svelte";
  import Transcript from "./Transcript.svelte";
  import { STATUS } from "./words";

  const { id }: { id: string } = $props();
  const city = getCity();
  provideCitations(() => `motion:${id}`);
  const live = city.live((ask) => ask("motion.get", { motionId: id }));
</script>

<div class="scroll">
  <div class="page narrow stack loose">
    <a class="small label" href={city.href("motions")}>All debates</a>
    <Problem error={live.error} retry={live.refresh} />
    {#if live.value}
      {const motion = $derived(live.value)}
      <header class="stack tight">
        <div class="row">
          <h1 class="grow">{motion.question}</h1>
          <Pill {...STATUS[motion.status]} />
        </div>
        <p class="muted">
          {city.nameOf(motion.raisedBy)} put this to
          {listed(motion.participants.map(({ name }) => name))} · {moment(motion.raisedAt)}
        </p>
      </header>
      {#if motion.context}<Cited text={motion.context} />{/if}
      {#if motion.status === "open"}<Floor {motion} />{:else}<Result {motion} />{/if}
      <Transcript {motion} />
      <Backlinks target={motion.id} />
    {/if}
  </div>
</div>

<style>
  a {
    justify-self: start;
  }
</style>
