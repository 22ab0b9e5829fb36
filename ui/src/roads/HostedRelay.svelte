<!-- The relay that this computer runs. -->
<script lang="ts">
  import type { HostingState, StartRelay } from "../bus/protocol.generated";
  import { Attempt } from "../kit/attempt.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import { meant } from "../kit/meant";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { reveal } from "../kit/reveal";
  import { listed, type Badge } from "../kit/words";
  import { bus } from "../live/core.svelte";
  import { Live } from "../live/live.svelte";
  import People from "./People.svelte";

  /** `member` is whether the owner has joined any relay. */
  const { member, onjoined }: { member: boolean; onjoined: () => void } = $props();

  const STATES: Record<HostingState, Badge> = {
    off: { text: "Off", tone: "plain" },
    downloading: { text: "Downloading…", tone: "accent" },
    starting: { text: "Starting…", tone: "accent" },
    running: { text: "Running", tone: "good" },
    failed: { text: "Not running", tone: "warn" },
  };

  const hosted = new Live((ask) => ask("relay.hosted", {}));
  const starting = new Attempt();
  let asked = $state.raw<StartRelay>({});
  let ticked = $state<boolean>();
  let stopping = $state(false);
  let moving = $state(false);

  const isOff = $derived(hosted.value?.state === "off");
  const network = $derived(ticked ?? hosted.value?.network ?? false);

  let underWay: Promise<void> | undefined;

  function start(input: StartRelay) {
    if (starting.busy) return;
    asked = input;
    underWay = starting.run(async () => {
      try {
        hosted.value = await bus.call("relay.start", input);
        if (input.join) onjoined();
      } finally {
        hosted.refresh();
      }
    });
  }

  async function reach(wanted: boolean) {
    ticked = wanted;
    await underWay;
    if (!isOff) start({ network });
  }

  $effect(() => {
    if (!isOff && !starting.busy && hosted.value?.network === ticked) ticked = undefined;
  });

  const stop = () => bus.call("relay.stop", {}).finally(hosted.refresh);
</script>

<Problem error={hosted.error} retry={hosted.refresh} />
{#if hosted.value}
  {const { state, problem, installed, addresses, joined } = $derived(hosted.value)}
  <section class="card stack" aria-label="Your own relay">
    <div class="row">
      <div class="grow">
        <p class="label">Your own relay</p>
        <p class="muted small">
          {#if state === "running"}
            {hosted.value.network
              ? `It is at ${listed(addresses)}.`
              : `Only this computer can reach it, at ${listed(addresses)}.`}
            It stays on with the window closed.
          {:else}
            For a household or an office. Letters travel while this computer is on.
            {#if !installed}Starting it downloads its program, NATS, from GitHub: about 7 MB.{/if}
          {/if}
        </p>
      </div>
      <span role="status"><Pill {...STATES[state]} /></span>
    </div>

    <div>
      <label {@attach meant} class="row">
        <input
          type="checkbox"
          checked={network}
          onchange={(it) => reach(it.currentTarget.checked)}
        />
        <span>Let other computers on my network reach it</span>
      </label>
      <p class="muted small">Only people whom you let in can use it, and all of it is encrypted.</p>
    </div>

    {#if starting.error?.code === "no_keychain" && !asked.inFile}
      <Problem error={starting.error}>
        <button
          {@attach meant}
          {@attach reveal}
          class="button"
          onclick={() => start({ join: true, inFile: true })}
        >
          Keep it in a file instead
        </button>
      </Problem>
    {:else if problem && !starting.error}
      <Problem error={problem} retry={() => start({})} />
    {:else}
      <Problem error={starting.error} />
    {/if}

    <div class="row wrap">
      <!-- One button, so that the keyboard's focus stays on it. -->
      <button
        {@attach meant}
        class={["button", { primary: isOff && !member }]}
        onclick={() => (isOff ? start({ network, join: !member }) : (stopping = true))}
      >
        {isOff ? "Start the relay" : "Stop the relay"}
      </button>
      {#if state === "running" && !joined && !starting.busy}
        <button class="button" onclick={() => (member ? (moving = true) : start({ join: true }))}>
          Join it yourself
        </button>
      {/if}
    </div>

    <People hosted={hosted.value} onchanged={hosted.refresh} />
  </section>
{/if}

<Confirm
  bind:open={stopping}
  title="Stop your relay?"
  yes="Stop it"
  no="Keep it running"
  onconfirm={stop}
>
  <p>Nobody’s letters travel through it until you start it again. None is lost.</p>
</Confirm>
<Confirm
  bind:open={moving}
  title="Move to your own relay?"
  yes="Move to it"
  no="Cancel"
  onconfirm={async () => start({ join: true })}
>
  <p>You can be on one relay only. Roads through the other one stop carrying letters.</p>
</Confirm>
