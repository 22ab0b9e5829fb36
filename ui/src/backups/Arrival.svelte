<!-- What came with a city that was made elsewhere. It shows nothing once all of it has been seen. -->
<script lang="ts">
  import type { AdoptionFinding } from "../bus/protocol.generated";
  import { followAdoption } from "../city/adoption";
  import { getCity } from "../city/city";
  import { STATUS } from "../committee/words";
  import { Attempt } from "../kit/attempt.svelte";
  import Item from "../kit/Item.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { moment } from "../kit/words";
  import Finding from "./Finding.svelte";

  const city = getCity();
  const adoption = followAdoption(city);
  const acting = new Attempt();

  const { findings = [], unfinished = [], readOnly = null } = $derived({ ...adoption.value });
  const held = $derived(findings.filter(({ holds }) => holds));
  const folders = $derived(findings.filter(({ holds }) => !holds));

  const accept = (seen: AdoptionFinding[]) =>
    acting.run(() => city.call("adoption.accept", { ids: seen.map(({ id }) => id) }));

  function takeAway({ agent, text }: AdoptionFinding) {
    const name = city.agent(agent)?.mounts.find(({ target }) => target === text)?.name;
    if (name) void acting.run(() => city.call("agents.unmount", { agent, name }));
  }
</script>

<Problem error={readOnly ?? adoption.error} retry={adoption.refresh} />
<Problem error={acting.error} />

{#if held.length > 0}
  <section class="card warn stack" aria-label="Commands and permissions">
    <div class="stack tight">
      <h2>Look over what came with this city</h2>
      <p class="small">
        It was made elsewhere, so these agents do not start until you allow each of these, or change
        it. Allow only what you recognise.
      </p>
    </div>
    <ul class="plain stack">
      {#each held as finding, index (finding.id + index)}
        <Finding {finding}>
          <a class="button quiet" href={city.href("agent", finding.agent)}>Change</a>
          <button
            {@attach meant}
            class="button"
            disabled={acting.busy}
            onclick={() => accept([finding])}
          >
            Allow
          </button>
        </Finding>
      {/each}
    </ul>
  </section>
{/if}

{#if folders.length > 0}
  <section class="card stack" aria-label="Folders that were found">
    <div class="stack tight">
      <h2>Folders that were found</h2>
      <p class="muted small">
        The original tool knew these only by a link or a name. City Hall looks for them this once.
      </p>
    </div>
    <ul class="plain stack">
      {#each folders as finding, index (finding.id + index)}
        <Finding {finding}>
          {#if finding.kind === "adopted"}
            <button
              {@attach meant}
              class="button quiet"
              disabled={acting.busy}
              onclick={() => takeAway(finding)}
            >
              Take away
            </button>
          {:else}
            <a class="button quiet" href={city.href("agent", finding.agent)}>Give it a folder</a>
          {/if}
        </Finding>
      {/each}
    </ul>
    <div class="row">
      <button
        {@attach meant}
        class="button primary"
        disabled={acting.busy}
        onclick={() => accept(folders)}
      >
        These are right
      </button>
    </div>
  </section>
{/if}

{#if unfinished.length > 0}
  <section class="card stack" aria-label="Committees left open">
    <div class="stack tight">
      <h2>Committees left open</h2>
      <p class="muted small">They use none of your budget until you continue them.</p>
    </div>
    <ul class="plain stack">
      {#each unfinished as { id, question, status, updatedAt } (id)}
        <Item title={question} detail="{STATUS[status].text} · {moment(updatedAt)}">
          <a class="button" aria-label="Open: {question}" href={city.href("committee", id)}>Open</a>
        </Item>
      {/each}
    </ul>
  </section>
{/if}
