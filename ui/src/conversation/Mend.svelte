<script lang="ts">
  import AgentFolders from "../agents/AgentFolders.svelte";
  import AgentSettings from "../agents/AgentSettings.svelte";
  import type { AgentStatus } from "../bus/protocol.generated";
  import Modal from "../kit/Modal.svelte";

  type Props = { agent: AgentStatus; label: string; part: "model" | "folders" };
  const { agent, label, part }: Props = $props();

  let open = $state(false);
</script>

<button class={["button", { primary: part === "model" }]} onclick={() => (open = true)}>
  {label}
</button>

<Modal bind:open title="Change {agent.name}">
  {#if part === "model"}
    <AgentSettings {agent} ondone={() => (open = false)} />
  {:else}
    <AgentFolders {agent} />
  {/if}
</Modal>
