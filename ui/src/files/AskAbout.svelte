<!-- Begins a conversation about a file or a folder, with an agent that can read it. -->
<script lang="ts">
  import MessageCircle from "@lucide/svelte/icons/message-circle";
  import type { FolderHolder } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { hrefOfConversation } from "../conversation/address";
  import { EnterKey } from "../conversation/enter";
  import { Attempt } from "../kit/attempt.svelte";
  import Field from "../kit/Field.svelte";
  import Modal from "../kit/Modal.svelte";
  import Problem from "../kit/Problem.svelte";

  const { path }: { path: string } = $props();
  const city = getCity();

  const [finding, asking, enter] = [new Attempt(), new Attempt(), new EnterKey()];
  let isOpen = $state(false);
  let holders = $state.raw<FolderHolder[]>([]);
  // The one spelling that both the owner and every agent know it by.
  let realPath = "";
  let chosen = $state<string>();
  let question = $state("");

  async function begin() {
    await finding.run(async () => {
      const listing = await city.call("files.list", { path, limit: 0 });
      realPath = listing.file;
      holders = listing.holders.filter(({ agent }) => !city.fallsToOwner(agent));
      chosen = holders[0]?.agent;
    });
    isOpen = true;
  }

  function send(event: Event) {
    event.preventDefault();
    const holder = holders.find(({ agent }) => agent === chosen);
    if (!holder || !question.trim()) return;
    void asking.run(async () => {
      const { agent } = holder;
      const { id: conversation } = await city.call("conversation.start", { agent });
      const text = `${question.trim()}\n\nThis is about “${realPath}”.`;
      await city.call("ask", { agent, conversation, text });
      location.hash = hrefOfConversation(city, agent, conversation);
    });
  }
</script>

{#if city.overview.city.writable}
  <button class="button small" onclick={begin}><MessageCircle size={14} /> Ask about it</button>
{/if}
<Modal bind:open={isOpen} title="Ask about it">
  {#if finding.error}
    <Problem error={finding.error} />
  {:else if holders.length === 0}
    <p>No agent can read it. Add its folder on an agent’s page, and then ask.</p>
  {:else}
    <form class="stack" onsubmit={send}>
      <Field name="text" label="Your question">
        {#snippet children(tie)}
          <textarea
            {...tie}
            rows="3"
            required
            bind:value={question}
            onkeydown={(event) => enter.sends(event) && send(event)}
            oncompositionend={(event) => enter.compositionEnded(event)}
            data-first></textarea>
        {/snippet}
      </Field>
      {#if holders.length > 1}
        <Field label="Whom to ask" hint="These are the agents that can read it.">
          {#snippet children(tie)}
            <select {...tie} bind:value={chosen}>
              {#each holders as { agent } (agent)}
                <option value={agent}>{city.nameOf(agent)}</option>
              {/each}
            </select>
          {/snippet}
        </Field>
      {/if}
      <Problem error={asking.error} />
      <button class="button primary" disabled={asking.busy}>Ask {city.nameOf(chosen ?? "")}</button>
    </form>
  {/if}
</Modal>
