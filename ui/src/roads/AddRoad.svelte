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
  import Invitation from "./Invitation.svelte";
  import JoinRelay from "./JoinRelay.svelte";

  const { known, ondone }: { known: Road[]; ondone: (road: Road) => void } = $props();
  const city = getCity();

  type Whose = "mine" | "theirs";
  const WHOSE: Option<Whose>[] = [
    { value: "mine", label: "Another of my cities", hint: "Nothing leaves this computer." },
    { value: "theirs", label: "Someone else’s city", hint: "You exchange invitations." },
  ];

  const cities = new Live(() => bus.call("cities.list", {}));
  const relay = new Live(() => bus.call("relay.get", {}));
  const connecting = new Attempt();
  let chosen = $state<Whose>();

  const others = $derived(
    cities.value?.filter(({ id }) => id !== city.id && !known.some((road) => road.id === id)),
  );
  const whose = $derived(chosen ?? (others?.length === 0 ? "theirs" : "mine"));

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
  {:else if relay.value.joined}
    <Invitation />
    <Accept {ondone} />
  {:else}
    <p>
      Letters to another computer wait at a relay, a server that you both use. It cannot read them.
      Join one first.
    </p>
    <JoinRelay ondone={relay.refresh} />
  {/if}
{/if}
