<script lang="ts">
  import { KINDS } from "../../city/agents";
  import { getCity } from "../../city/city";
  import { Attempt } from "../../kit/attempt.svelte";
  import Choices from "../../kit/Choices.svelte";
  import { meant } from "../../kit/meant";
  import Problem from "../../kit/Problem.svelte";
  import { reveal } from "../../kit/reveal";
  import Stage from "../../kit/Stage.svelte";
  import Steps from "../../kit/Steps.svelte";
  import RuntimeChoices from "../RuntimeChoices.svelte";
  import FoldersStep from "./FoldersStep.svelte";
  import NameStep from "./NameStep.svelte";
  import { labelOf, STEPS, type NewAgent, type Step } from "./new-agent.svelte";
  import RoleChoices from "./RoleChoices.svelte";
  import SkillsStep from "./SkillsStep.svelte";
  import Summary from "./Summary.svelte";

  /** `ondone` is given the agent's slug, unless it was discarded. */
  const { agent, ondone }: { agent: NewAgent; ondone: (slug?: string) => void } = $props();
  const city = getCity();
  const going = new Attempt();

  const { answers, name } = $derived(agent);
  const error = $derived(going.error ?? agent.draft.error);
  const steps = $derived(STEPS.filter((step) => step !== "Skills" || agent.takesSkills));
  const at = $derived(Math.max(0, steps.indexOf(answers.step)));
  const step = $derived(steps[at] ?? "Name");
  const next = $derived(steps[at + 1]);
  const asks: Record<Step, [question: string, help: string]> = $derived({
    Name: ["What is this agent called?", "Name it after what it looks after."],
    "Kind of work": [
      `What does ${name} mostly do?`,
      "This shapes its building on the map. It gives no extra powers.",
    ],
    Role: [`Which role does ${name} have?`, "A role tells it what to look out for."],
    Folders: [
      `What should ${name} work with?`,
      "Add any folders or single files. They stay where they are.",
    ],
    Runtime: [
      `Which AI app does ${name} use?`,
      "The app does its thinking. You can change it later.",
    ],
    Skills: [
      `Should ${name} have any skills?`,
      "A skill is a folder or zip of instructions for one job. Most agents need none. Add only those that you trust.",
    ],
  });

  const midSentence = (label: string) => label.replace(/^.[a-z]/, (start) => start.toLowerCase());

  function advance(event: SubmitEvent) {
    event.preventDefault();
    void going.run(async () => {
      await agent.confirm(step);
      if (next) answers.step = next;
      else ondone(await agent.add());
    });
  }

  function back(index: number) {
    if (going.busy) return;
    going.error = undefined;
    answers.step = steps[index] ?? "Name";
  }

  function leave() {
    agent.draft.finish();
    ondone(answers.added || undefined);
  }
</script>

<div class="split">
  <form aria-label="Add an agent" onsubmit={advance}>
    <Stage question={asks[step][0]} help={asks[step][1]}>
      {#snippet top()}
        <Steps
          label="Steps"
          steps={steps.map(labelOf)}
          done={at}
          onback={answers.added ? undefined : back}
        />
      {/snippet}

      {#if error}<div {@attach reveal}><Problem {error} /></div>{/if}
      {#if answers.added && going.error}
        <p>{name} is in the city. Finish to give it the skills that are still listed.</p>
      {/if}
      {#if step === "Name"}
        <NameStep {agent} />
      {:else if step === "Kind of work"}
        <Choices
          legend="What it does"
          hideLegend
          stacked
          options={KINDS}
          chosen={answers.kind}
          onchoose={(kind) => (answers.kind = kind)}
        />
      {:else if step === "Role"}
        <RoleChoices bind:role={answers.role} />
      {:else if step === "Folders"}
        <FoldersStep {agent} />
      {:else if step === "Runtime"}
        <RuntimeChoices
          hideLegend
          isPrivate={city.overview.city.private}
          bind:engine={() => agent.engine, (engine) => Object.assign(answers, engine)}
        />
      {:else}
        <SkillsStep {agent} />
      {/if}

      {#snippet buttons()}
        {#if at > 0 && !answers.added}
          <button type="button" class="button" onclick={() => back(at - 1)}>Back</button>
        {/if}
        <button
          {@attach meant}
          type="button"
          class="button quiet"
          disabled={going.busy}
          onclick={leave}
        >
          {answers.added ? "Skip the skills" : agent.draft.started ? "Discard" : "Cancel"}
        </button>
        <span class="grow"></span>
        <button {@attach !next && meant} class="button primary" aria-busy={going.busy}>
          {next
            ? `Next: ${midSentence(labelOf(next))}`
            : answers.added
              ? "Finish"
              : "Add the agent"}
        </button>
      {/snippet}
    </Stage>
  </form>
  <Summary {agent} />
</div>
