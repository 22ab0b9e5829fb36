<script lang="ts">
  import ShieldAlert from "@lucide/svelte/icons/shield-alert";
  import ShieldCheck from "@lucide/svelte/icons/shield-check";
  import { untrack } from "svelte";
  import type { Slug } from "../bus/protocol.generated";
  import { folderName } from "../city/agents";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { Live } from "../live/live.svelte";

  const { agent }: { agent: Slug } = $props();
  const city = getCity();
  const live = new Live(() => city.call("changes.protection", { agent }));

  // Looking through a folder takes time, so it is done again only when the folders are others.
  const setup = $derived(JSON.stringify([agent, city.agent(agent)?.mounts]));
  let seen = untrack(() => setup);
  $effect(() => {
    if (setup !== seen) untrack(live.refresh);
    seen = setup;
  });

  const agreeing = new Attempt();
  const agree = (mount: Slug, agreed: boolean) =>
    agreeing.run(async () => {
      await city.call("changes.agree", { agent, mount, agreed });
      live.refresh();
    });
</script>

{#each live.value ?? [] as { mount, protected: covered, notes, agreed } (mount)}
  {const isWhole = $derived(notes.length === 0)}
  <div class={["protection small", isWhole ? "muted" : "card warn"]}>
    {#if isWhole}<ShieldCheck size={16} />{:else}<ShieldAlert size={16} color="var(--warn)" />{/if}
    <div class="stack tight">
      <p>
        You {covered ? "can" : "cannot"} undo its changes to “{folderName(
          city.agent(agent),
          mount,
        )}”.
      </p>
      {#each notes as note (note)}<p>{note}</p>{/each}
      {#if !isWhole && city.agent(agent)?.runtime !== "external"}
        <p>
          {agreed
            ? "You have agreed that agents may change or remove that, with no way back."
            : "So agents can only read that."}
        </p>
        {#key agreed}
          <button
            {@attach meant}
            class="button small"
            disabled={agreeing.busy}
            onclick={() => agree(mount, !agreed)}
          >
            {agreed ? "Protect it again" : "Let them change it, with no undo"}
          </button>
        {/key}
      {/if}
    </div>
  </div>
{/each}
<Problem error={live.error} retry={live.refresh} />
<Problem error={agreeing.error} />

<style>
  .protection {
    display: flex;
    gap: 8px;
  }

  button {
    justify-self: start;
    white-space: normal;
  }

  .card {
    padding: 10px 12px;
  }
</style>
