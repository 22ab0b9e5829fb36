<script lang="ts">
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import { untrack } from "svelte";
  import {
    MAX_TEXT_CHARS,
    type AgentStatus,
    type BusError,
    type ConversationId,
    type StagedAttachment,
  } from "../bus/protocol.generated";
  import { asBusError, Refusal } from "../bus/refusal";
  import { getCity, SEAT } from "../city/city";
  import { MAIN } from "../city/conversations";
  import { host } from "../host";
  import { Attempt } from "../kit/attempt.svelte";
  import { Draft } from "../kit/draft.svelte";
  import Problem from "../kit/Problem.svelte";
  import { size } from "../kit/words";
  import { MOST_FILES, MOST_MEGABYTES, nameOf, stage, type Source } from "./attaching";
  import Chip from "./Chip.svelte";
  import { catchDrops } from "./drops";
  import { EnterKey } from "./enter";

  type Props = { agent: AgentStatus; conversation?: ConversationId; onsent?: () => void };
  const { agent, conversation = MAIN, onsent }: Props = $props();
  const city = getCity();

  const key = untrack(() => `${city.id}:${agent.slug}:${conversation}`);
  const draft = new Draft(key, { text: "", files: [] as StagedAttachment[] });
  const sending = new Attempt();
  const enter = new EnterKey();

  let box = $state<HTMLTextAreaElement>();
  let picker = $state<HTMLInputElement>();
  let hovered = $state(false);
  let arriving = $state.raw<Source[]>([]);
  let refusals = $state.raw<BusError[]>([]);

  const writable = $derived(city.overview.city.writable);
  const isEmpty = $derived(!draft.value.text.trim() && draft.value.files.length === 0);

  // A runtime takes seconds to start, and sleeps after a minute with nothing to do.
  const PREPARE_EVERY_MS = 20_000;
  let preparedAt = -Infinity;
  function prepare() {
    if (performance.now() - preparedAt < PREPARE_EVERY_MS) return;
    preparedAt = performance.now();
    // Whatever keeps it from starting is said when the message is sent.
    city.call("conversation.prepare", { agent: agent.slug, conversation }).catch(() => {});
  }

  export const focus = () => box?.focus();

  /** Puts a message that was taken back before whatever is being written. */
  export function restore(text: string, files: StagedAttachment[]) {
    draft.value.text = [text, draft.value.text].filter(Boolean).join("\n\n");
    draft.value.files.unshift(...files);
    focus();
  }

  export function dropDraft() {
    draft.value.files.forEach(remove);
    draft.clear();
  }

  function remove({ id }: StagedAttachment) {
    draft.value.files = draft.value.files.filter((file) => file.id !== id);
    // The core drops by itself a copy that is never sent.
    city.call("attachments.discard", { id }).catch(() => {});
  }

  async function attach(sources: Source[]) {
    if (!writable) return;
    if (draft.value.files.length + arriving.length + sources.length > MOST_FILES) {
      const message = `A message can have at most ${MOST_FILES} files.`;
      const hint = "Attach fewer, or add their folder to the agent’s folders.";
      refusals = [{ code: "too_large", message, hint }];
      return;
    }
    [arriving, refusals] = [[...arriving, ...sources], []];
    focus();
    for (const source of sources) {
      try {
        const staged = await stage(city, source);
        draft.value.files.push(staged);
      } catch (thrown) {
        refusals = [...refusals, asBusError(thrown)];
      }
      arriving = arriving.toSpliced(arriving.indexOf(source), 1);
    }
  }

  function choose() {
    if (host.choose) host.choose("files").then(attach, (why) => (refusals = [asBusError(why)]));
    else picker?.click();
  }

  function chosen({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    void attach([...(input.files ?? [])]);
    input.value = "";
  }

  // An office program puts a picture of the copied text beside the text itself.
  function pasted({ clipboardData: data }: ClipboardEvent) {
    if (data?.files.length && !data.getData("text/plain")) void attach([...data.files]);
  }

  const catchFiles = (form: HTMLElement) =>
    catchDrops(form.closest<HTMLElement>("[data-drop-zone]") ?? form, {
      hover: (over) => (hovered = over),
      take: attach,
    });

  async function send() {
    if (isEmpty || arriving.length > 0) return;
    const { text } = draft.value;
    const attachments = draft.value.files.map(({ id }) => id);
    if ([...text.trim()].length > MAX_TEXT_CHARS) {
      throw new Refusal({
        code: "too_large",
        message: `A message can have at most ${MAX_TEXT_CHARS.toLocaleString()} characters.`,
        hint: "Shorten it, or attach the long part as a file.",
      });
    }
    const words = text.trim() || "Please look at what I have attached.";
    await city.call("ask", { agent: agent.slug, conversation, text: words, attachments });
    // What was added while it was on its way begins the next message.
    const typed = draft.value.text;
    draft.value.files = draft.value.files.filter(({ id }) => !attachments.includes(id));
    if (typed === text && draft.value.files.length === 0) draft.clear();
    else if (typed.startsWith(text)) draft.value.text = typed.slice(text.length);
    refusals = [];
    onsent?.();
  }

  function submit(event: Event) {
    event.preventDefault();
    void sending.run(send);
  }
</script>

<Problem error={sending.error} />
{#each refusals.slice(0, 3) as error, index (index)}<Problem {error} />{/each}
<form class={{ hovered }} onsubmit={submit} {@attach catchFiles}>
  {#if hovered}<p class="whole label">Drop to attach a copy</p>{/if}
  {#if draft.value.files.length + arriving.length > 0}
    <ul class="whole plain row wrap" aria-label="Files to send">
      {#each draft.value.files as file (file.id)}
        <Chip name={file.name} note={size(file.bytes)} onremove={() => remove(file)} />
      {/each}
      {#each arriving as source, index (index)}<Chip name={nameOf(source)} note="Copying…" />{/each}
    </ul>
  {/if}
  <button
    type="button"
    class="button quiet attach"
    aria-label="Attach files"
    title="Attach files, of up to {MOST_MEGABYTES} MB each"
    disabled={!writable}
    onclick={choose}
  >
    <Paperclip size={17} />
  </button>
  <input type="file" multiple hidden bind:this={picker} onchange={chosen} />
  <div class="grow sizer" data-text={draft.value.text.slice(0, 2000)}>
    <textarea
      rows="1"
      aria-label="Message to {agent.name}"
      placeholder={agent.slug === SEAT ? "Ask your city…" : `Ask ${agent.name}…`}
      disabled={!writable}
      bind:this={box}
      onpaste={pasted}
      oninput={prepare}
      bind:value={draft.value.text}
      oncompositionend={(event) => enter.compositionEnded(event)}
      onkeydown={(event) => enter.sends(event) && submit(event)}></textarea>
  </div>
  <button class="button primary" disabled={sending.busy || isEmpty || arriving.length > 0}>
    Send
  </button>
</form>

<style>
  form {
    display: flex;
    align-items: end;
    flex-wrap: wrap;
    gap: 8px 6px;
    padding: 10px;
    border: 1px solid var(--edge);
    border-radius: 14px;
    background: var(--card);
  }

  .whole {
    width: 100%;
    max-height: 18vh;
    gap: 6px;
    overflow-y: auto;
  }

  .attach {
    padding-inline: 6px;
  }

  .hovered {
    background: var(--accent-soft);
  }

  .hovered,
  form:has(textarea:focus) {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }

  /* An unseen copy of the text gives the box its height, as WebKit has no `field-sizing`. */
  .sizer {
    display: grid;
    flex-basis: 0;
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
