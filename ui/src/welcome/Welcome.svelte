<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import CircleHelp from "@lucide/svelte/icons/circle-question-mark";
  import Play from "@lucide/svelte/icons/play";
  import icon from "../../../icons/icon.svg";
  import type { Catalogue } from "../bus/protocol.generated";
  import Archived from "../cities/Archived.svelte";
  import Backups from "../backups/Backups.svelte";
  import ImportCity from "../backups/ImportCity.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";
  import { href } from "../route";
  import CreateCity from "./CreateCity.svelte";
  import { watchDemo } from "./demo";

  type Props = { catalogue: Catalogue; cameFrom?: string };
  const { catalogue, cameFrom }: Props = $props();

  const starting = new Attempt();

  const HOW = [
    [
      "Give each agent its own folders",
      "An agent is an AI assistant. It works with what you give it.",
    ],
    ["Ask the chair", "The chair is the agent that leads. It answers, or asks the others."],
    ["Get a checked decision", "In a committee, agents answer separately, with evidence."],
  ];
</script>

<main class="scroll">
  <div class="welcome">
    <section class="stack loose">
      {#if cameFrom}
        <a class="button quiet" href={href({ city: cameFrom, view: "hall" })}>
          <ArrowLeft size={16} /> Back
        </a>
      {/if}
      <img src={icon} alt="" width="52" height="52" />
      <div class="stack tight">
        <h1>{cameFrom ? "Another city" : "Welcome to City Hall"}</h1>
        <p class="muted">
          A city is your own team of AI agents, for one part of your work or life.
        </p>
      </div>
      <ol class="plain stack">
        {#each HOW as [title, text], index (title)}
          <li class="row">
            <span class="number">{index + 1}</span>
            <p><span class="label">{title}</span><br /><span class="muted small">{text}</span></p>
          </li>
        {/each}
      </ol>
      <div class="stack tight">
        <button class="button" disabled={starting.busy} onclick={() => starting.run(watchDemo)}>
          <Play size={15} /> Watch a demo
        </button>
        <p class="muted small">
          Scripted agents play out a decision. It needs no account or set-up.
        </p>
      </div>
      <Problem error={starting.error} />
      <div class="row wrap">
        <ImportCity />
        <a class="button quiet" href={href({ city: cameFrom, view: "help" })}>
          <CircleHelp size={16} /> Help
        </a>
      </div>
      {#if !cameFrom}<Archived /><Backups />{/if}
    </section>
    <CreateCity {catalogue} />
  </div>
</main>

<style>
  main {
    display: flex;
  }

  .welcome {
    display: grid;
    grid-template-columns: 2fr 3fr;
    align-items: center;
    gap: clamp(28px, 5vw, 72px);
    width: min(1060px, 100%);
    margin: auto;
    padding: 20px 32px;
  }

  h1 {
    font-size: 30px;
  }

  .number {
    display: grid;
    flex: none;
    place-items: center;
    align-self: start;
    width: 28px;
    height: 28px;
    border-radius: 50%;
    background: var(--accent-soft);
    color: var(--accent);
    font-weight: 650;
  }
</style>
