<script lang="ts">
  import type { Answer, Chain } from "../bus/protocol.generated";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";

  const { chain }: { chain: Chain } = $props();
  const city = getCity();
  const answering = new Attempt();

  const HEADING = "Should your agents go on?";
  const answer = (answer: Answer) =>
    answering.run(() => city.call("chain.answer", { envelopeId: chain.envelopeId, answer }));
</script>

<section class="card warn stack" aria-label={HEADING}>
  <h3 class="row"><Avatar actor={chain.agent} /> {HEADING}</h3>
  <p>
    They have woken each other many times with no word from you, and may be going in circles.
    <a href={city.href("agent", chain.agent)}>{city.nameOf(chain.agent)}</a> is next, and waits.
  </p>
  <Problem error={answering.error} />
  <fieldset class="row wrap" disabled={answering.busy}>
    <button {@attach meant} class="button primary" onclick={() => answer("allow")}>Go on</button>
    <button {@attach meant} class="button" onclick={() => answer("deny")}>End it</button>
    <p class="muted small">Held at turn {chain.depth}</p>
  </fieldset>
</section>
