<script lang="ts">
  import type { Live } from "../bus/live.svelte";
  import type { RuntimeStatus } from "../bus/protocol.generated";
  import { EXTERNAL } from "../city/city";
  import Choices from "../kit/Choices.svelte";
  import Markdown from "../kit/Markdown.svelte";
  import type { Option } from "../kit/words";

  const MAKERS: Record<string, string> = {
    claude: "https://claude.com/product/claude-code",
    opencode: "https://opencode.ai",
  };

  type Props = {
    legend: string;
    hideLegend?: boolean;
    chair?: boolean;
    runtimes: Live<RuntimeStatus[]>;
    runtime: string;
  };
  let { legend, hideLegend, chair = false, runtimes, runtime = $bindable() }: Props = $props();

  // A custom program stays on offer after the owner has tried another choice.
  const atFirst = runtime;

  const all = $derived(runtimes.value ?? []);
  const absent = $derived(all.filter((one) => !one.path && one.runtime !== atFirst));
  const toInstall = $derived(
    absent
      .map(({ runtime, name }) => (MAKERS[runtime] ? `[${name}](${MAKERS[runtime]})` : name))
      .join(" or "),
  );
  const options = $derived.by(() => {
    const options: Option[] = all
      .filter((one) => !absent.includes(one))
      .map(({ runtime, name, path }) => ({
        value: runtime,
        label: name,
        hint: path ? "Uses the account that it is signed in to." : "Not installed.",
      }));
    options.push({
      value: EXTERNAL,
      label: chair ? "I will chair it myself" : "I will connect it myself",
      hint: chair
        ? "You open committees and decide."
        : "For an editor or another program that joins from outside.",
    });
    if (!options.some(({ value }) => value === atFirst)) {
      options.push({ value: atFirst, label: "Custom program", hint: "What it runs on now." });
    }
    return options;
  });
</script>

<div class="stack">
  <Choices {legend} {hideLegend} {options} chosen={runtime} onchoose={(one) => (runtime = one)} />
  {#if absent.length > 0}
    {const none = $derived(absent.length === all.length)}
    <div class={["row small", none ? "card warn" : "muted"]}>
      <div class="grow">
        <Markdown
          text={none
            ? `Agents think with an AI program, called a runtime, and this computer has none yet. Install ${toInstall}, and sign in to it.`
            : `You could also install ${toInstall}.`}
        />
      </div>
      <button type="button" class="button small" onclick={runtimes.refresh}>Look again</button>
    </div>
  {/if}
</div>
