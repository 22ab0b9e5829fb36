<script lang="ts">
  import Users from "@lucide/svelte/icons/users";
  import { getCity } from "../city/city";
  import Wing from "../city/Wing.svelte";
  import Empty from "../kit/Empty.svelte";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";
  import AgentRecord from "./AgentRecord.svelte";
  import RoutingForm from "./RoutingForm.svelte";

  const { id }: { id?: string } = $props();
  const city = getCity();

  const records = city.live((ask) => ask("routing.records", {}));
  let choosing = $state(false);
</script>

<Wing>
  {#snippet action()}
    <button
      class="button"
      disabled={!records.value || !city.overview.city.writable}
      onclick={() => (choosing = true)}
    >
      How tasks are given out…
    </button>
  {/snippet}
  <Problem error={records.error} retry={records.refresh} />
  {#if records.value?.agents.length === 0}
    <Empty
      icon={Users}
      title="Nobody to give work to yet"
      text="Here you will see what each agent is good at, and how its tasks went."
    >
      <a class="button primary" href={city.href("new-agent")}>Add an agent</a>
    </Empty>
  {:else if records.value}
    <div class="records">
      {#each records.value.agents as record (record.card.agent)}
        <AgentRecord {record} sought={record.card.agent === id} />
      {/each}
    </div>
  {/if}
</Wing>

<Modal bind:open={choosing} title="How tasks are given out">
  {#if records.value}
    <RoutingForm settings={records.value.settings} ondone={() => (choosing = false)} />
  {/if}
</Modal>

<style>
  .records {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(400px, 100%), 1fr));
    gap: 16px;
  }
</style>
