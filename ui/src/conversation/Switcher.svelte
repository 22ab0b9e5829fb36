<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import Pencil from "@lucide/svelte/icons/pencil";
  import Trash from "@lucide/svelte/icons/trash-2";
  import type { AgentStatus, ConversationId, ConversationSummary } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { titleOf } from "../city/conversations";
  import { Attempt } from "../kit/attempt.svelte";
  import Field from "../kit/Field.svelte";
  import Modal from "../kit/Modal.svelte";
  import Popup from "../kit/Popup.svelte";
  import Problem from "../kit/Problem.svelte";
  import { clock } from "../kit/words";
  import { open } from "./address";
  import Erase from "./Erase.svelte";

  type Props = {
    agent: AgentStatus;
    all: ConversationSummary[];
    id: ConversationId;
    onerase: (id: ConversationId) => Promise<void>;
    /** Given if there may be earlier ones. */
    onmore?: () => void;
  };
  const { agent, all, id, onerase, onmore }: Props = $props();
  const city = getCity();

  const current = $derived(all.find((it) => it.id === id));
  const title = $derived(titleOf(id, current?.name));

  let erasing = $state<ConversationSummary>();
  let choosing = $state(false);
  let renaming = $state(false);
  let name = $state("");
  const saving = new Attempt();

  function rename(event: Event) {
    event.preventDefault();
    void saving.run(async () => {
      await city.call("conversation.rename", { agent: agent.slug, conversation: id, name });
      renaming = false;
    });
  }
</script>

{#snippet button({ props }: { props: Record<string, unknown> })}
  <button {...props} class="button small quiet current" disabled={all.length === 0}>
    <span class="unseen">Conversations:</span>
    <span class="clip">{title}</span>
    {#if all.length > 0}<ChevronDown size={15} />{/if}
  </button>
{/snippet}

<Popup bind:open={choosing} {button}>
  {#snippet children({ DropdownMenu }, trigger)}
    <DropdownMenu.Root bind:open={choosing}>
      <DropdownMenu.Trigger id={trigger} child={button} disabled={all.length === 0} />
      <DropdownMenu.Portal>
        <DropdownMenu.Content class="menu" align="start" sideOffset={4} preventScroll={false}>
          {#if current && city.overview.city.writable}
            <DropdownMenu.Item class="row" onSelect={() => ([name, renaming] = [title, true])}>
              <Pencil size={15} /> Rename…
            </DropdownMenu.Item>
            <DropdownMenu.Item class="row" onSelect={() => (erasing = current)}>
              <Trash size={15} /> Erase…
            </DropdownMenu.Item>
            <DropdownMenu.Separator />
          {/if}
          {#each all as other (other.id)}
            <DropdownMenu.Item class="row" onSelect={() => open(other.id)}>
              <div class="grow">
                <p class="clip">{titleOf(other.id, other.name)}</p>
                <p class="muted small">
                  {agent.turn?.conversation === other.id ? "Working now" : clock(other.updatedAt)}
                </p>
              </div>
              {#if other.id === id}<Check size={15} aria-label="Open now" />{/if}
            </DropdownMenu.Item>
          {/each}
          {#if onmore}
            <DropdownMenu.Item class="row" closeOnSelect={false} onSelect={onmore}>
              Show earlier
            </DropdownMenu.Item>
          {/if}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  {/snippet}
</Popup>

<Modal bind:open={renaming} title="Rename this conversation">
  <form class="stack" onsubmit={rename}>
    <Field name="name" label="Name">
      {#snippet children(control)}
        <input {...control} required maxlength="100" bind:value={name} />
      {/snippet}
    </Field>
    <Problem error={saving.error} />
    <button class="button primary" disabled={saving.busy || !name.trim()}>Rename</button>
  </form>
</Modal>

{#if erasing}
  <Erase {agent} conversation={erasing} {onerase} onclose={() => (erasing = undefined)} />
{/if}

<style>
  .current {
    flex: 0 1 auto;
    min-width: 0;
  }

  .current:disabled {
    opacity: 1;
  }
</style>
