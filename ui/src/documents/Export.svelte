<script lang="ts">
  import FileDown from "@lucide/svelte/icons/file-down";
  import Printer from "@lucide/svelte/icons/printer";
  import type { ExportSource } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { host } from "../host";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";
  import { print } from "./print";

  type Props = {
    source: ExportSource;
    markdown: string | (() => Promise<string>);
    quiet?: boolean;
  };
  const { source, markdown, quiet = false }: Props = $props();
  const city = getCity();

  const saving = new Attempt();
  let savedAt = $state<string>();

  const printIt = async () => print(typeof markdown === "string" ? markdown : await markdown());

  async function save() {
    const { name, base64 } = await city.call("documents.export", { source });
    const write = (to: string) => city.call("documents.export", { source, to, replace: true });
    savedAt = await host.saveAs({ name, base64: base64 ?? "", write });
  }
</script>

<div class={["row wrap", { quiet }]}>
  <button class={["button", { quiet }]} disabled={saving.busy} onclick={() => saving.run(save)}>
    <FileDown size={15} /> Save for Word
  </button>
  <button class={["button", { quiet }]} onclick={() => saving.run(printIt)}>
    <Printer size={15} /> Print or PDF
  </button>
  {#if savedAt}<p class="muted small" role="status">Saved as {savedAt}</p>{/if}
</div>
<Problem error={saving.error} />

<style>
  div.quiet {
    gap: 2px;
    margin-left: -8px;
  }

  button.quiet {
    min-height: 26px;
    padding: 2px 8px;
    color: var(--muted);
    font-size: 12px;
    font-weight: 500;
  }
</style>
