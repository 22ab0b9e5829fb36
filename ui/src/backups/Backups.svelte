<!-- It needs no open city, and shows nothing while there is no backup. -->
<script lang="ts">
  import type { Backup, BackupReason } from "../bus/protocol.generated";
  import Confirm from "../kit/Confirm.svelte";
  import Item from "../kit/Item.svelte";
  import Problem from "../kit/Problem.svelte";
  import { moment } from "../kit/words";
  import { bus } from "../live/core.svelte";
  import { Live, type Ask } from "../live/live.svelte";
  import { go } from "../route";

  /** Without a city: the backups of cities whose folders are gone. */
  const { city }: { city?: string } = $props();

  const BEFORE: Record<BackupReason, string> = {
    adoption: "as the original tool left it",
    reset: "before a reset",
    restore: "before a restore",
    import: "before an import",
    accept: "before older records were accepted",
  };

  async function read(ask: Ask) {
    const all = await ask("backups.list", {});
    if (city) return all.filter(({ cityId }) => cityId === city);
    const lists = [false, true].map((archived) => bus.call("cities.list", { archived }));
    const known = (await Promise.all(lists)).flat();
    return all.filter(({ cityId }) => !known.some(({ id }) => id === cityId));
  }

  const backups = new Live(read);
  let chosen = $state.raw<Backup>();

  const title = ({ cityName, reason }: Backup) => `${cityName}, ${BEFORE[reason]}`;

  async function restore() {
    const { id } = await bus.call("backups.restore", { backup: chosen?.path });
    go({ city: id, view: "hall" });
  }
</script>

<Problem error={backups.error} retry={backups.refresh} />
{#if backups.value?.length}
  <section class="card stack" aria-label="Backups">
    <h2>{city ? "Backups" : "Backups of cities that are gone"}</h2>
    <ul class="plain stack">
      {#each backups.value as backup (backup.path)}
        <Item title={title(backup)} detail={moment(backup.takenAt)}>
          <button
            class="button"
            aria-label="Restore {title(backup)}"
            onclick={() => (chosen = backup)}
          >
            Restore…
          </button>
        </Item>
      {/each}
    </ul>
  </section>
{/if}

<Confirm
  bind:open={() => !!chosen, () => (chosen = undefined)}
  title="Restore this backup?"
  yes="Restore"
  no="Leave it"
  tone="primary"
  doing="Restoring…"
  onconfirm={restore}
>
  {#if chosen}
    <p>
      {chosen.cityName} goes back to how it was on {moment(chosen.takenAt)}, with the budget and the
      settings that it had then.
      {#if city}Its agents stop, and what it holds now becomes another backup.{/if}
      <strong>The folders that you gave its agents are not touched.</strong>
    </p>
  {/if}
</Confirm>
