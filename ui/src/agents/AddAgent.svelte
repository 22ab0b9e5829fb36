<script lang="ts">
  import type { Access, Kind, MountKind } from "../bus/protocol.generated";
  import { BLANK_ROLE, EXTERNAL, getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Choices from "../kit/Choices.svelte";
  import { Draft } from "../kit/draft.svelte";
  import Field from "../kit/Field.svelte";
  import Problem from "../kit/Problem.svelte";
  import Steps from "../kit/Steps.svelte";
  import { listed } from "../kit/words";
  import Folder from "./Folder.svelte";
  import FolderPicker from "./FolderPicker.svelte";
  import House from "./House.svelte";
  import Reach from "./Reach.svelte";
  import RoleChoices from "./RoleChoices.svelte";
  import RuntimeChoices from "./RuntimeChoices.svelte";
  import { fileName, firstInstalled, KINDS } from "./words";

  const STEPS = ["Name", "Kind of work", "Role", "Folders", "Runtime"] as const;

  const city = getCity();
  const adding = new Attempt();
  const draft = new Draft(`${city.id}:new-agent`, {
    at: 0,
    name: "",
    kind: "knowledge" as Kind,
    role: BLANK_ROLE,
    folders: [] as { path: string; access: Access; kind: MountKind }[],
    typedPath: "",
    runtime: "",
  });

  const agent = $derived(draft.value);
  const step = $derived(STEPS[agent.at]);
  const next = $derived(STEPS[agent.at + 1]);
  const name = $derived(agent.name.trim() || "Your agent");
  const runtime = $derived(agent.runtime || firstInstalled(city.runtimes.value));

  const having = (access: Access) =>
    listed(agent.folders.filter((one) => one.access === access).map(({ path }) => fileName(path)));

  function addFolder(path: string, kind: MountKind) {
    if (agent.folders.every((known) => known.path !== path)) {
      agent.folders.push({ path, kind, access: "read" });
    }
  }

  function advance(event: SubmitEvent) {
    event.preventDefault();
    if (agent.typedPath.trim()) addFolder(agent.typedPath.trim(), "folder");
    agent.typedPath = "";
    if (next) agent.at += 1;
    else void adding.run(add);
  }

  async function add() {
    const { name, kind, role, folders } = agent;
    const mounts = folders.map(({ path, access }) => ({ src: path, access }));
    const added = await city.call("agents.add", { name, kind, role, runtime, mounts, tags: {} });
    draft.clear();
    city.go("agent", added.slug);
  }
</script>

{#snippet heading(question: string, help: string)}
  <header class="stack tight">
    <h1>{question}</h1>
    <p class="muted">{help}</p>
  </header>
{/snippet}

<div class="split">
  <form aria-label="Add an agent" onsubmit={advance}>
    <div class="scroll">
      <div class="page narrow stack loose">
        <Steps label="Steps" steps={STEPS} done={agent.at} />
        {#if step === "Name"}
          {@render heading("What is this agent called?", "Name it after what it looks after.")}
          <Field label="Agent name">
            {#snippet children(control)}
              <input
                {...control}
                name="name"
                required
                pattern=".*\S.*"
                autocomplete="off"
                placeholder="Research, Contracts, Quality…"
                bind:value={agent.name}
                {@attach (input) => input.focus()}
              />
            {/snippet}
          </Field>
        {:else if step === "Kind of work"}
          {@render heading(`What kind of work does ${name} do?`, "This gives it no extra powers.")}
          <Choices
            legend="Kind of work"
            hideLegend
            options={KINDS}
            chosen={agent.kind}
            onchoose={(kind) => (agent.kind = kind)}
          />
        {:else if step === "Role"}
          {@render heading(
            `Which role does ${name} have?`,
            "A role tells it what to look out for.",
          )}
          <RoleChoices bind:role={agent.role} />
        {:else if step === "Folders"}
          {@render heading(
            `What should ${name} work with?`,
            "Add any mix of folders, repositories and files. They stay where they are.",
          )}
          {#if agent.folders.length > 0}
            <ul class="plain stack" aria-label="Folders">
              {#each agent.folders as folder, index (folder.path)}
                <Folder
                  path={folder.path}
                  kind={folder.kind}
                  bind:access={folder.access}
                  onremove={() => agent.folders.splice(index, 1)}
                />
              {/each}
            </ul>
          {/if}
          <FolderPicker onpick={addFolder} bind:typed={agent.typedPath} />
        {:else}
          {@render heading(
            `What does ${name} run on?`,
            "A runtime is the AI program that does its thinking. You can change it later.",
          )}
          <RuntimeChoices
            legend="Runtime"
            hideLegend
            runtimes={city.runtimes}
            bind:runtime={() => runtime, (runtime) => (agent.runtime = runtime)}
          />
        {/if}
        <Problem error={adding.error} />
      </div>
    </div>
    <footer class="page narrow row">
      {#if agent.at > 0}
        <button type="button" class="button" onclick={() => (agent.at -= 1)}>Back</button>
      {/if}
      <a class="button quiet" href={city.href("hall")} onclick={() => draft.clear()}>Discard</a>
      <span class="grow"></span>
      <button class="button primary" disabled={adding.busy}>
        {next ? `Next: ${next.toLowerCase()}` : "Add the agent"}
      </button>
    </footer>
  </form>

  <aside class="stack" aria-label="Summary">
    <House colour={city.nextColour} crates={agent.folders.length} />
    <h2>{name}</h2>
    <p class="row wrap">
      <span class="pill accent">{KINDS.find(({ value }) => value === agent.kind)?.label}</span>
      {#if agent.role !== BLANK_ROLE}<span class="pill">{city.roleName(agent.role)}</span>{/if}
    </p>
    {#if having("read")}<p>It can read <strong>{having("read")}</strong>.</p>{/if}
    {#if having("write")}
      <p>It can read, and ask to change, <strong>{having("write")}</strong>.</p>
    {/if}
    <Reach external={!next && runtime === EXTERNAL} />
  </aside>
</div>

<style>
  footer {
    width: 100%;
    padding-block: 14px 24px;
  }

  h2 {
    font-size: 22px;
    letter-spacing: -0.02em;
  }
</style>
