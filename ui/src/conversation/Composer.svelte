<script lang="ts">
  import { untrack } from "svelte";
  import { MAX_TEXT_CHARS, type AgentStatus } from "../bus/protocol.generated";
  import { Refusal } from "../bus/refusal";
  import { getCity, SEAT } from "../city/city";
  import { Attempt } from "../kit/attempt.svelte";
  import { Draft } from "../kit/draft.svelte";
  import Problem from "../kit/Problem.svelte";
  import { EnterKey } from "./enter";

  const { agent, onsent }: { agent: AgentStatus; onsent?: () => void } = $props();
  const city = getCity();

  const draft = new Draft(`${city.id}:chat:${untrack(() => agent.slug)}`, { text: "" });
  const sending = new Attempt();
  const enter = new EnterKey();

  async function send() {
    const { text } = draft.value;
    if (!text.trim()) return;
    if ([...text.trim()].length > MAX_TEXT_CHARS) {
      throw new Refusal({
        code: "too_large",
        message: `A message can have at most ${MAX_TEXT_CHARS.toLocaleString()} characters.`,
        hint: "Shorten it, or put the long part in a file that the agent can read.",
      });
    }
    await city.call("ask", { agent: agent.slug, text });
    // What was typed while it was on its way begins the next message.
    const typed = draft.value.text;
    if (typed === text) draft.clear();
    else if (typed.startsWith(text)) draft.value.text = typed.slice(text.length);
    onsent?.();
  }

  function submit(event: Event) {
    event.preventDefault();
    void sending.run(send);
  }
</script>

<Problem error={sending.error} />
<form onsubmit={submit}>
  <div class="grow sizer" data-text={draft.value.text.slice(0, 2000)}>
    <textarea
      rows="1"
      aria-label="Message to {agent.name}"
      placeholder={agent.slug === SEAT ? "Ask your city…" : `Ask ${agent.name}…`}
      disabled={!city.overview.city.writable}
      bind:value={draft.value.text}
      oncompositionend={(event) => enter.compositionEnded(event)}
      onkeydown={(event) => enter.sends(event) && submit(event)}></textarea>
  </div>
  <button class="button primary" disabled={sending.busy || !draft.value.text.trim()}>Send</button>
</form>

<style>
  form {
    display: flex;
    align-items: end;
    gap: 10px;
    padding: 10px 10px 10px 16px;
    border: 1px solid var(--edge);
    border-radius: 14px;
    background: var(--card);
  }

  form:has(textarea:focus) {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }

  /* An unseen copy of the text gives the box its height, as WebKit has no `field-sizing`. */
  .sizer {
    display: grid;
  }

  .sizer::after {
    content: attr(data-text) " ";
    overflow: hidden;
    visibility: hidden;
    white-space: pre-wrap;
  }

  .sizer::after,
  textarea {
    grid-area: 1 / 1;
    max-height: 28vh;
    padding: 6.5px 0;
  }

  textarea {
    border: 0;
    outline: none;
    background: none;
    resize: none;
  }
</style>
