<script lang="ts">
  import type { Answer, Permission, ToolKind } from "../bus/protocol.generated";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import { purpose } from "../city/conversations";
  import { withShownPaths } from "../city/paths";
  import { Attempt } from "../kit/attempt.svelte";
  import Elapsed from "../kit/Elapsed.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import { ALWAYS, COVERS } from "./words";

  const WANTS: Record<ToolKind, string> = {
    read: "read outside its folders",
    search: "search outside its folders",
    edit: "change a file",
    run: "run a command",
    fetch: "look on the web",
    city: "act in the city",
    other: "use a tool",
  };

  const { permission }: { permission: Permission } = $props();
  const city = getCity();
  const answering = new Attempt();
  const covers = $props.id();

  const { host } = $derived(permission);
  const name = $derived(city.nameOf(permission.agent));
  const heading = $derived(`${name} wants to ${host ? `reach ${host}` : WANTS[permission.kind]}`);
  // A command is allowed as it is written.
  const subject = $derived(
    permission.kind === "edit"
      ? withShownPaths(city, permission.title, permission.agent)
      : permission.title,
  );
  const answer = (answer: Answer, always = false) =>
    answering.run(() => city.call("permission.answer", { id: permission.id, answer, always }));
</script>

{#snippet takeBack()}
  “Always” is for this agent alone, and you can take it back on {name}’s page.
{/snippet}

<section class="card warn stack" aria-label={heading}>
  <div class="row">
    <Avatar actor={permission.agent} />
    <h3>{heading}</h3>
  </div>
  {#if host}
    <p>It could send there whatever it can read.</p>
  {:else}
    <pre class="excerpt">{subject}</pre>
  {/if}
  {#if permission.detail}
    <details open={permission.kind === "edit"}>
      <summary class="muted small">Details</summary>
      <pre class="excerpt">{permission.detail}</pre>
    </details>
  {/if}
  <Problem error={answering.error} />
  <fieldset class="row wrap" disabled={answering.busy}>
    <button {@attach meant} class="button primary" onclick={() => answer("allow")}>
      {host ? "Allow this once" : "Allow"}
    </button>
    {#if permission.allowance}
      <button
        {@attach meant}
        class="button"
        aria-describedby={covers}
        onclick={() => answer("allow", true)}
      >
        {ALWAYS[host ? "host" : permission.allowance.kind]}
      </button>
    {/if}
    <button {@attach meant} class="button" onclick={() => answer("deny")}>Deny</button>
    <p class="muted small">
      Working {purpose(permission.conversation)} · waiting <Elapsed since={permission.askedAt} />
    </p>
  </fieldset>
  {#if host}
    <p id={covers} class="covers muted small">
      “This once” lasts until {name} has finished this piece of work. {@render takeBack()}
    </p>
  {:else if permission.allowance}
    {const { kind, place } = $derived(permission.allowance)}
    <p id={covers} class="covers muted small">
      With “Always”, {name} no longer asks before {COVERS[kind].toLowerCase()}
      <code>{place}</code>. {@render takeBack()}
    </p>
  {/if}
</section>

<style>
  section {
    gap: 9px;
  }

  /* A long name must be read to its end, which is the part that says whose it is. */
  h3 {
    overflow-wrap: anywhere;
  }

  .excerpt,
  .covers {
    max-height: 18vh;
    overflow-y: auto;
  }
</style>
