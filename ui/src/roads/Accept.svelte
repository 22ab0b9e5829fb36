<script lang="ts">
  import type { Road } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";

  const { ondone }: { ondone: (road: Road) => void } = $props();
  const city = getCity();

  /** More than the core takes, so that it is the core that says a file is too large. */
  const MOST_BYTES = 32_000;
  const accepting = new Attempt();
  let text = $state("");
  let picker: HTMLInputElement;

  /** The core takes any other text for the name of a city, which is not what was asked for here. */
  const NO_INVITATION = {
    message: "That is not an invitation.",
    hint: "Paste the whole message, or open the file that they sent.",
  };
  const error = $derived(
    accepting.error?.code === "not_found"
      ? { code: accepting.error.code, ...NO_INVITATION }
      : accepting.error,
  );

  function accept(replace: boolean) {
    void accepting.run(() => city.call("road.connect", { other: text, replace }).then(ondone));
  }

  async function read() {
    const file = picker.files?.[0];
    if (!file) return;
    const bytes = new Uint8Array(await file.slice(0, MOST_BYTES).arrayBuffer());
    text = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
    picker.value = "";
    accept(false);
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    accept(false);
  }
</script>

<form class="stack" onsubmit={submit}>
  <h3>2. Accept theirs</h3>
  <textarea
    class="input"
    rows="2"
    required
    spellcheck="false"
    aria-label="Their invitation"
    placeholder="Paste their whole message here"
    bind:value={text}
    oninput={() => (accepting.error = undefined)}></textarea>
  {#if error?.code === "conflict"}
    <Problem {error}>
      <button {@attach meant} type="button" class="button danger" onclick={() => accept(true)}>
        I have asked them: replace the road
      </button>
    </Problem>
  {:else}
    <Problem {error} />
  {/if}
  <div class="row">
    <button {@attach meant} class="button primary" disabled={accepting.busy}>
      Accept the invitation
    </button>
    <button type="button" class="button" onclick={() => picker.click()}>Open a file</button>
    <input type="file" accept=".json,.txt" hidden bind:this={picker} onchange={read} />
  </div>
</form>
