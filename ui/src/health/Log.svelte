<script lang="ts">
  import type { CoreStatus, LogEnd } from "../bus/protocol.generated";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";
  import { bus } from "../live/core.svelte";

  const reading = new Attempt();
  let read = $state.raw<[CoreStatus, LogEnd]>();

  async function look() {
    read = await Promise.all([bus.call("core.status", {}), bus.call("core.log", {})]);
  }

  const atItsEnd = (log: HTMLElement) => log.scrollTo({ top: log.scrollHeight });
</script>

<details ontoggle={({ currentTarget }) => currentTarget.open && reading.run(look)}>
  <summary class="muted small">Details, for reporting a problem</summary>
  <Problem error={reading.error} />
  {#if read}
    {const [core, { path, lines }] = $derived(read)}
    <p class="muted small">City Hall {core.version}. Its whole log is <code>{path}</code>.</p>
    {#key lines}
      <textarea
        class="input"
        aria-label="The end of the log"
        rows="10"
        readonly
        value={lines.join("\n")}
        {@attach atItsEnd}></textarea>
    {/key}
  {/if}
</details>

<style>
  p {
    margin-block: 8px;
  }

  textarea {
    font: 12px/1.5 var(--mono);
  }
</style>
