<script lang="ts">
  import Vote from "@lucide/svelte/icons/vote";
  import { getCity } from "../city/city";
  import Wing from "../city/Wing.svelte";
  import MoveForm from "../kit/MoveForm.svelte";
  import Empty from "../kit/Empty.svelte";
  import Modal from "../kit/Modal.svelte";
  import More from "../kit/More.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { listed, moment } from "../kit/words";
  import { raising, settingDefaults } from "./moves";
  import { STATUS } from "./words";

  const city = getCity();
  const settings = city.live((ask) => ask("motion.defaults", {}));
  const defaults = $derived(settings.value);
  const groups = [true, false].map((open) => ({
    title: open ? "Open" : "Closed",
    list: city.pages((ask, limit) => ask("motion.list", { open, limit })),
  }));
  const hasAny = $derived(groups.some(({ list }) => list.items?.length));
  const writable = $derived(city.overview.city.writable);
  const needsOwner = (id: string) =>
    city.overview.pending.some(({ matter }) => matter.type === "motion" && matter.id === id);

  let isRaising = $state(false);
  let isSetting = $state(false);
</script>

{#snippet raise()}
  {#if writable}
    <button class="button primary" onclick={() => (isRaising = true)}>Start a debate</button>
  {/if}
{/snippet}

<Wing action={hasAny ? raise : undefined}>
  <Problem error={settings.error} retry={settings.refresh} />
  {#if groups.every(({ list }) => list.items?.length === 0)}
    <Empty
      icon={Vote}
      title="No debate has been held"
      text="Put a proposal to your agents. They argue it in turn, hear each other out, and vote. What they adopt can become a task."
      children={raise}
    />
  {/if}
  {#each groups.filter(({ list }) => list.items?.length) as { title, list } (title)}
    <section class="stack">
      <h2 class="eyebrow">{title}</h2>
      {#each list.items ?? [] as { id, question, status, next, raisedAt } (id)}
        <a class="card row" href={city.href("motions", id)}>
          <div class="stack tight grow">
            <h3>{question}</h3>
            <p class="muted small">{next} Started {moment(raisedAt)}.</p>
          </div>
          {#if needsOwner(id)}
            <Pill text="Needs you" tone="warn" />
          {:else}
            <Pill {...STATUS[status]} />
          {/if}
        </a>
      {/each}
      <More of={list} />
    </section>
  {/each}
  {#if defaults && writable}
    <footer class="row">
      <p class="muted small grow">
        {#if defaults.roles.length > 0}
          A debate that names nobody is argued by
          {listed(
            defaults.roles.map((role) => (city.agent(role) ?? city.removed(role))?.name ?? role),
          )}.
        {:else}
          Each debate has to name who argues it.
        {/if}
        A debate can hold {defaults.maxSpeeches} speeches.
      </p>
      <button class="button small" onclick={() => (isSetting = true)}>Change the defaults</button>
    </footer>
  {/if}
</Wing>

{#if defaults}
  <Modal bind:open={isRaising} title="Start a debate" wide>
    <MoveForm move={raising(city, defaults)} onclose={() => (isRaising = false)} />
  </Modal>
  <Modal bind:open={isSetting} title="Defaults for debates" wide>
    <MoveForm move={settingDefaults(city, defaults)} onclose={() => (isSetting = false)} />
  </Modal>
{/if}
