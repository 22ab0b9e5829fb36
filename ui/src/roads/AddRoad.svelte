<script lang="ts">
  import type { Road } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import Choices from "../kit/Choices.svelte";
  import Item from "../kit/Item.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import type { Option } from "../kit/words";
  import { bus } from "../live/core.svelte";
  import { Live } from "../live/live.svelte";
  import Accept from "./Accept.svelte";
  import HostedRelay from "./HostedRelay.svelte";
  import Invitation from "./Invitation.svelte";
  import JoinRelay from "./JoinRelay.svelte";
  import { RELAY } from "./words";

  const { known, ondone }: { known: Road[]; ondone: (road: Road) => void } = $props();
  const city = getCity();

  type Whose = "mine" | "theirs";
  const WHOSE: Option<Whose>[] = [
    { value: "mine", label: "Another of my cities", hint: "Nothing leaves this computer." },
    { value: "theirs", label: "Someone else’s city", hint: "You exchange invitations." },
  ];

  type Way = "join" | "run";
  const WAYS: Option<Way>[] = [
    { value: "join", label: "Join someone’s relay", hint: "They send you a credential." },
    { value: "run", label: "Run one on this computer", hint: "For people on your network." },
  ];

  const cities = new Live(() => bus.call("cities.list", {}));
  // They are read together, so that the owner's own relay does not blink away as they join it.
  const relay = new Live(async (ask) => {
    const { joined } = await ask("relay.get", {});
    return { joined, hosted: await ask("relay.hosted", {}) };
  });
  const connecting = new Attempt();
  let chosen = $state<Whose>();
  let chosenWay = $state<Way>();

  const others = $derived(
    cities.value?.filter(({ id }) => id !== city.id && !known.some((road) => road.id === id)),
  );
  const whose = $derived(chosen ?? (others?.length === 0 ? "theirs" : "mine"));
  const way = $derived(chosenWay ?? (relay.value?.hosted.state === "running" ? "run" : "join"));
  const joined = $derived(relay.value?.joined ?? false);
  const hosts = $derived(joined ? relay.value?.hosted.joined : way === "run");

  const connect = (other: string) =>
    connecting.run(() => city.call("road.connect", { other }).then(ondone));
</script>

<Problem error={cities.error ?? relay.error} />
{#if others && relay.value}
  <Choices legend="Where to?" options={WHOSE} chosen={whose} onchoose={(it) => (chosen = it)} />
  {#if whose === "mine"}
    <ul class="plain stack">
      {#each others as { id, name } (id)}
        <Item title={name}>
          <button
            {@attach meant}
            class="button"
            aria-label="Connect {name}"
            disabled={connecting.busy}
            onclick={() => connect(id)}
          >
            Connect
          </button>
        </Item>
      {:else}
        <li class="muted">
          You have no other city to connect. <a href={city.href("new-city")}>Make one</a>
        </li>
      {/each}
    </ul>
    <Problem error={connecting.error} />
  {:else}
    {#if !joined}
      <p>{RELAY}</p>
      <Choices
        legend="How will you get a relay?"
        options={WAYS}
        chosen={way}
        onchoose={(it) => (chosenWay = it)}
      />
    {/if}
    {#if hosts}
      <HostedRelay member={joined} onjoined={relay.refresh} />
    {:else if !joined}
      <JoinRelay ondone={relay.refresh} />
    {/if}
    {#if joined}
      <Invitation />
      <Accept {ondone} />
    {/if}
  {/if}
{/if}
