<script lang="ts">
  import type { Access, Kind, MountKind } from "../bus/protocol.generated";
  import { BLANK_ROLE, getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Choices from "../kit/Choices.svelte";
  import { Draft } from "../kit/draft.svelte";
  import Field from "../kit/Field.svelte";
  import Item from "../kit/Item.svelte";
  import Problem from "../kit/Problem.svelte";
  import Steps from "../kit/Steps.svelte";
  import { listed } from "../kit/words";
  import Reach from "../leave/Reach.svelte";
  import { getMachine } from "../machine/machine.svelte";
  import { EXTERNAL, likeliest } from "../machine/words";
  import SkillPicker from "../skills/SkillPicker.svelte";
  import Folder from "./Folder.svelte";
  import FolderPicker from "./FolderPicker.svelte";
  import House from "./House.svelte";
  import RoleChoices from "./RoleChoices.svelte";
  import RuntimeChoices from "./RuntimeChoices.svelte";
  import { fileName, KINDS } from "./words";

  const STEPS = ["Name", "Kind of work", "Role", "Folders", "Runtime", "Skills"] as const;

  const city = getCity();
  const machine = getMachine();
  const adding = new Attempt();
  const draft = new Draft(`${city.id}:new-agent`, {
    at: 0,
    name: "",
    kind: "knowledge" as Kind,
    role: BLANK_ROLE,
    folders: [] as { path: string; access: Access; kind: MountKind }[],
    typedPath: "",
    runtime: "",
    skills: [] as string[],
    typedSkill: "",
    /** Its slug, once it exists and only its skills remain to be given. */
    added: "",
  });

  const agent = $derived(draft.value);
  const name = $derived(agent.name.trim() || "Your agent");
  const runtime = $derived(agent.runtime || likeliest(machine.runtimes));
  const takesSkills = $derived(machine.named(runtime) !== undefined);
  const steps = $derived(STEPS.filter((step) => step !== "Skills" || takesSkills));
  const step = $derived(steps[agent.at] ?? steps.at(-1));
  const next = $derived(steps[agent.at + 1]);
  // Until a runtime is chosen, the summary tells of one that City Hall starts.
  const summarised = $derived(runtime === EXTERNAL && next ? "" : runtime);

  const having = (access: Access) =>
    listed(agent.folders.filter((one) => one.access === access).map(({ path }) => fileName(path)));

  function addFolder(path: string, kind: MountKind) {
    if (agent.folders.every((known) => known.path !== path)) {
      agent.folders.push({ path, kind, access: "read" });
    }
  }

  function addSkill(path: string) {
    if (!agent.skills.includes(path)) agent.skills.push(path);
  }

  function advance(event: SubmitEvent) {
    event.preventDefault();
    if (agent.typedPath.trim()) addFolder(agent.typedPath.trim(), "folder");
    if (agent.typedSkill.trim()) addSkill(agent.typedSkill.trim());
    agent.typedPath = agent.typedSkill = "";
    if (next) agent.at += 1;
    else void adding.run(add);
  }

  async function add() {
    const { name, kind, role, folders } = agent;
    const mounts = folders.map(({ path, access }) => ({ src: path, access }));
    const input = { name, kind, role, runtime, mounts, tags: {} };
    const slug = agent.added || (await city.call("agents.add", input)).slug;
    Object.assign(agent, { added: slug, runtime });
    for (const src of takesSkills ? [...agent.skills] : []) {
      await city.call("skills.add", { agent: slug, src });
      agent.skills = agent.skills.filter((path) => path !== src);
    }
    draft.clear();
    city.go("agent", slug);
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
        <Steps label="Steps" {steps} done={agent.at} />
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
        {:else if step === "Runtime"}
          {@render heading(
            `What does ${name} run on?`,
            "A runtime is the AI program that does its thinking. You can change it later.",
          )}
          <RuntimeChoices
            legend="Runtime"
            hideLegend
            bind:runtime={() => runtime, (runtime) => (agent.runtime = runtime)}
          />
        {:else}
          {@render heading(
            `Should ${name} have any skills?`,
            "A skill is a folder or zip of instructions for one job. Most agents need none. Add only those that you trust.",
          )}
          {#if agent.skills.length > 0}
            <ul class="plain stack" aria-label="Skills">
              {#each agent.skills as path, index (path)}
                <Item title={fileName(path)} detail={path}>
                  <button
                    type="button"
                    class="button small"
                    aria-label="Remove {fileName(path)}"
                    onclick={() => agent.skills.splice(index, 1)}
                  >
                    Remove
                  </button>
                </Item>
              {/each}
            </ul>
          {/if}
          <SkillPicker onpick={addSkill} bind:typed={agent.typedSkill} />
        {/if}
        <Problem error={adding.error} />
        {#if agent.added && !adding.busy}
          <p>{name} is in the city. Finish to give it the skills that are still listed.</p>
        {/if}
      </div>
    </div>
    <footer class="page narrow row">
      {#if agent.at > 0 && !agent.added}
        <button type="button" class="button" onclick={() => (agent.at -= 1)}>Back</button>
      {/if}
      <a class="button quiet" href={city.href("hall")} onclick={() => draft.clear()}>
        {agent.added ? "Skip the skills" : "Discard"}
      </a>
      <span class="grow"></span>
      <button class="button primary" disabled={adding.busy}>
        {next ? `Next: ${next.toLowerCase()}` : agent.added ? "Finish" : "Add the agent"}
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
      <p>It can read and change <strong>{having("write")}</strong>.</p>
    {/if}
    <Reach leave={{ runtime: summarised, approvals: null, caged: true, grants: [], always: [] }} />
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
