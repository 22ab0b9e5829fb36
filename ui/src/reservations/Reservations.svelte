<script lang="ts">
  import Bookmark from "@lucide/svelte/icons/bookmark";
  import Avatar from "../city/Avatar.svelte";
  import { getCity, OWNER } from "../city/city";
  import { shownPath } from "../city/paths";
  import Wing from "../city/Wing.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Empty from "../kit/Empty.svelte";
  import { meant } from "../kit/meant";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";
  import { spotlight } from "../kit/spotlight";
  import { clock } from "../kit/words";
  import ReserveForm from "./ReserveForm.svelte";

  const { id }: { id?: string } = $props();
  const city = getCity();
  const reservations = city.live((ask) => ask("reservation.list", {}));
  const releasing = new Attempt();
  let reserving = $state(false);

  const writable = $derived(city.overview.city.writable);
  const release = (holder: string, paths: string[]) =>
    releasing.run(() =>
      city.call("reservation.release", { agent: holder === OWNER ? null : holder, paths }),
    );
</script>

<Wing>
  {#snippet action()}
    <button class="button" disabled={!writable} onclick={() => (reserving = true)}>
      Reserve for yourself…
    </button>
  {/snippet}
  <Problem error={reservations.error} retry={reservations.refresh} />
  <Problem error={releasing.error} />
  {#if reservations.value?.length === 0}
    <Empty
      icon={Bookmark}
      title="Nothing is reserved"
      text="Agents reserve the files that they are about to change, so that no two work on the same one. A reservation ends with its task, or after a day."
    />
  {:else if reservations.value}
    <p class="muted">Nobody else can reserve these. It is an agreement, and locks no file.</p>
    <ul class="plain stack">
      {#each reservations.value as { agent, paths, note, taskId, expiresAt }, index (index)}
        <li class="card row" {@attach spotlight(agent === id)}>
          <Avatar actor={agent} size={32} />
          <div class="stack tight grow">
            <p class="label typed">{paths.map((it) => shownPath(city, it, agent)).join("\n")}</p>
            {#if note}<p class="typed">{note}</p>{/if}
            <p class="muted small">
              {city.nameOf(agent)}, until {expiresAt ? clock(expiresAt) : "it is released"}
              {#if taskId}or the end of <a href={city.href("tasks", taskId)}>its task</a>{/if}
            </p>
          </div>
          <button
            {@attach meant}
            class="button small"
            aria-label="Release {shownPath(city, paths[0] ?? '', agent)}"
            disabled={!writable || releasing.busy}
            onclick={() => release(agent, paths)}
          >
            Release
          </button>
        </li>
      {/each}
    </ul>
  {/if}
</Wing>

<Modal bind:open={reserving} title="Reserve for yourself">
  <ReserveForm ondone={() => (reserving = false)} />
</Modal>
