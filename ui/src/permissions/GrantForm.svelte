<script lang="ts">
  import type { AgentStatus, Grant } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { host } from "../host";
  import { Attempt } from "../kit/attempt.svelte";
  import Choices from "../kit/Choices.svelte";
  import Field from "../kit/Field.svelte";
  import { meant } from "../kit/meant";
  import Problem from "../kit/Problem.svelte";
  import type { Option } from "../kit/words";
  import Keychain from "../machine/Keychain.svelte";

  type Props = { agent: AgentStatus; options: Option<Grant["type"]>[]; ondone: () => void };
  const { agent, options, ondone }: Props = $props();
  const city = getCity();
  const granting = new Attempt();

  let type = $derived(options[0]?.value ?? "variable");
  let secret = $state("");
  const typed = $state({ name: "", path: "", command: "", address: "" });

  function grant(): Grant {
    const [name, path, command] = [typed.name.trim(), typed.path.trim(), typed.command.trim()];
    if (type === "registries") return { type };
    if (type === "host") return { type, host: typed.address.trim() };
    if (type === "local") return { type, address: typed.address.trim() };
    if (type === "variable") return { type, name };
    return type === "server" ? { type, name, command } : { type, path };
  }

  function save(event: SubmitEvent) {
    event.preventDefault();
    const value = type === "variable" && secret ? secret : null;
    const input = { agent: agent.slug, grant: grant(), value };
    void granting.run(() => city.call("agents.grant", input).then(ondone));
  }

  async function chooseFolder() {
    typed.path = (await host.choose?.("folders"))?.[0] ?? typed.path;
  }
</script>

{#snippet line(key: keyof typeof typed, label: string, placeholder: string)}
  <Field name={key} {label}>
    {#snippet children(control)}
      <input {...control} required spellcheck="false" {placeholder} bind:value={typed[key]} />
    {/snippet}
  </Field>
{/snippet}

<form class="stack" onsubmit={save}>
  <Choices
    legend="What to grant"
    hideLegend
    {options}
    chosen={type}
    onchoose={(one) => (type = one)}
  />
  {#if type === "variable"}
    {@render line("name", "Variable name", "GITHUB_TOKEN")}
    <Field label="Secret value" optional hint="Without one, it gets the value that you have set.">
      {#snippet children(control)}
        <input {...control} type="password" autocomplete="off" bind:value={secret} />
      {/snippet}
    </Field>
    {#if secret}<Keychain />{/if}
  {:else if type === "folder"}
    {@render line("path", "Folder", "~/.cache/pip")}
    {#if host.choose}
      <button type="button" class="button small" onclick={() => granting.run(chooseFolder)}>
        Choose a folder…
      </button>
    {/if}
  {:else if type === "socket"}
    {@render line("path", "Socket", "/run/postgresql/.s.PGSQL.5432")}
  {:else if type === "host"}
    {@render line("address", "Website", "example.com")}
  {:else if type === "local"}
    {@render line("address", "Address and port", "localhost:5432")}
  {:else if type === "server"}
    {@render line("name", "Server name", "tickets")}
    {@render line("command", "Its command", "tickets-mcp --stdio")}
  {/if}
  <Problem error={granting.error} />
  <button {@attach meant} class="button primary" disabled={granting.busy}>Grant it</button>
</form>
