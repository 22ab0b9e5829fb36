<script lang="ts">
  import type { Snippet } from "svelte";
  import type { AgentStatus, BusError, Code, ConversationId } from "../bus/protocol.generated";
  import { changing } from "../city/changing.svelte";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";
  import { getMachine } from "../machine/machine.svelte";
  import SignIn from "../machine/SignIn.svelte";
  import { waitsForGateway } from "../machine/words";

  const RUNTIME_CURES: Partial<Record<Code, string>> = {
    signed_out: "Check its API key",
    runtime_missing: "Set up its AI app",
    too_old: "Update its AI app",
    no_credit: "Change who pays",
    account_refused: "Give it an API key",
  };
  /** These are mended in the agent's own settings. */
  const AGENT_CURES: Partial<Record<Code, string>> = {
    context_full: "Choose a larger model",
    model_gone: "Choose another model",
    overloaded: "Choose a less busy model",
  };
  const CAGE_CURES: Partial<Record<Code, string>> = {
    cage_failed: "Check the cage",
    write_refused: "Go to the health check",
  };

  type Props = {
    agent: AgentStatus;
    /** With its `failure`. Without them, it is about whatever the agent last failed on. */
    conversation?: ConversationId;
    failure?: BusError;
    children?: Snippet;
  };
  const { agent, conversation, failure, children }: Props = $props();
  const city = getCity();
  const machine = getMachine();
  const retrying = new Attempt();

  const error = $derived(retrying.error ?? failure ?? agent.trouble);
  const status = $derived(machine.named(agent.runtime));
  // Settings can do nothing for a program of the owner's own.
  const runtimeCure = $derived(error && status && RUNTIME_CURES[error.code]);
  const needsAModel = $derived(city.overview.city.private && error?.code === "forbidden");
  const cure = $derived(error && (CAGE_CURES[error.code] ?? runtimeCure));
  const agentCure = $derived(error && AGENT_CURES[error.code]);

  // What Settings last learnt may be older than this failure.
  const recheck = () => (runtimeCure ? machine.check(agent.runtime) : machine.checkCage());
  const change = () => (changing.agent = agent.slug);
  const retry = () =>
    retrying.run(() => city.call("agents.retry", { agent: agent.slug, conversation }));
</script>

<Problem {error}>
  {#if needsAModel}
    <a class="button primary" href={city.href("agent", agent.slug)}>Choose its model</a>
  {:else if error?.code === "signed_out" && status && !agent.provider && waitsForGateway(status)}
    <a class="button primary" href={city.href("settings", "providers")}>See your gateway</a>
  {:else if error?.code === "signed_out" && status && !status.hasKey && !agent.provider}
    <SignIn {status} label="Sign in" primary onready={retry} />
  {:else if agentCure}
    <a class="button primary" href={city.href("agent", agent.slug)} onclick={change}>{agentCure}</a>
  {:else if cure}<a class="button primary" href={city.href("settings")} onclick={recheck}>
      {cure}
    </a>{/if}
  <button class="button" onclick={retry}>
    {error?.code === "offline" ? "I am online again" : "Try again"}
  </button>
  {@render children?.()}
</Problem>
