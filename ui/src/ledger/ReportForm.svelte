<script lang="ts">
  import type { ReportFormat } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { host } from "../host";
  import { Attempt } from "../kit/attempt.svelte";
  import { base64Of } from "../kit/base64";
  import Choices from "../kit/Choices.svelte";
  import Problem from "../kit/Problem.svelte";
  import type { Option } from "../kit/words";

  const READERS: Option<"team" | "anyone">[] = [
    { value: "team", label: "People you trust", hint: "With every name and title." },
    { value: "anyone", label: "Anyone", hint: "Names and titles become numbers." },
  ];
  const FORMATS: Option<ReportFormat>[] = [
    { value: "html", label: "A web page", hint: "Opens in any browser." },
    { value: "md", label: "Plain text", hint: "In Markdown, for a wiki or a notes app." },
  ];

  const city = getCity();
  const saving = new Attempt();
  let readers = $state<"team" | "anyone">("team");
  let format = $state<ReportFormat>("html");
  let savedAt = $state<string>();

  async function save() {
    const wanted = { format, redact: readers === "anyone" };
    const { text } = await city.call("ledger.report", wanted);
    savedAt = await host.saveAs({
      name: `${wanted.redact ? "city" : city.overview.city.slug}-report.${format}`,
      base64: base64Of(text),
      write: (to) => city.call("ledger.report", { ...wanted, to }),
    });
  }
</script>

<p>One page of what your agents did and learnt: who is best at what, the tasks and the lessons.</p>
<Choices
  legend="Who it is for"
  options={READERS}
  chosen={readers}
  onchoose={(it) => (readers = it)}
/>
<Choices legend="Save it as" options={FORMATS} chosen={format} onchoose={(it) => (format = it)} />
<Problem error={saving.error} />
<div class="row">
  <button class="button primary" disabled={saving.busy} onclick={() => saving.run(save)}>
    Save
  </button>
  {#if savedAt}<p class="muted small typed" role="status">Saved as {savedAt}</p>{/if}
</div>
