<script lang="ts">
  import Clapperboard from "@lucide/svelte/icons/clapperboard";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import Problem from "../kit/Problem.svelte";
  import { go, here, href } from "../route";
  import { INTERRUPTED, OPENING, sceneOf } from "./narration";

  const city = getCity();
  const pausing = new Attempt();
  let asking = $state(false);

  // The story's committee is the first. Any other is the watcher's own.
  const story = city.live(async (ask) => {
    const first = (await ask("committee.list", {})).at(-1);
    return first ? ask("committee.get", { deliberationId: first.id }) : null;
  });
  const committee = $derived(story.value);
  const { seat, committees, paused } = $derived(city.overview);

  const scene = $derived.by(() => {
    if (committee) return sceneOf(committee, (actor) => city.nameOf(actor));
    const isComing = committee === undefined || seat.turn || seat.queued + committees.length > 0;
    return isComing ? OPENING : INTERRUPTED;
  });
  const isWatching = $derived(here().view === "committee" && here().id === committee?.id);

  // The demo leads its watcher to the committee once, and never away from another screen.
  $effect(() => {
    if (!committee || sessionStorage.getItem(committee.id)) return;
    sessionStorage.setItem(committee.id, "shown");
    if (here().view === "hall") city.go("committee", committee.id);
  });

  const pause = () => city.call(paused ? "city.resume" : "city.pause", {});

  async function leave() {
    await city.call("cities.archive", {});
    go({ view: "hall" });
  }
</script>

<section class="banner accent" aria-label="Demo">
  <div class="row">
    <Clapperboard size={16} />
    <p class="grow small">
      <strong>Demo.</strong> The agents’ answers are scripted: no AI is involved.
      {#if paused}<strong>Paused.</strong>{/if}
    </p>
    {#if paused || !scene.isOver}
      <button class="button small" onclick={() => pausing.run(pause)}>
        {paused ? "Go on" : "Pause"}
      </button>
    {/if}
    <button class="button small" onclick={() => (asking = true)}>Leave the demo</button>
  </div>
  <div class="row scene">
    <div class="grow" aria-live="polite" aria-atomic="true">
      <p class="title">{scene.title}</p>
      <p>{scene.text} {isWatching ? (scene.tip ?? "") : ""}</p>
    </div>
    {#if scene.isOver}
      <a class="button primary" href={href({ view: "new-city" })}>Make your own city</a>
    {:else if committee && !isWatching}
      <a class="button small" href={city.href("committee", committee.id)}>Watch the committee</a>
    {/if}
  </div>
  <Problem error={story.error} retry={story.refresh} />
  <Problem error={pausing.error} />
</section>

<Confirm
  bind:open={asking}
  title="End this demo?"
  yes="Delete the demo"
  no="Stay"
  onconfirm={leave}
>
  <p>
    The demo is deleted, with any agents, instructions and conversations that you made in it.
    <strong>Your own folders and cities are not touched.</strong>
  </p>
</Confirm>

<style>
  section {
    flex-direction: column;
    align-items: stretch;
    gap: 0;
    padding-block: 7px 9px;
  }

  /* Room for two lines of text, so that the page below does not jump at each step. */
  .scene {
    gap: 16px;
    min-height: 62px;
    color: var(--ink);

    .grow {
      align-self: start;
    }
  }

  .title {
    font-size: 15px;
    font-weight: 650;
  }
</style>
