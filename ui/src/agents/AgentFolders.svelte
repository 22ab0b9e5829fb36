<script lang="ts">
  import { onMount } from "svelte";
  import type { Access, AgentStatus, Mount } from "../bus/protocol.generated";
  import { Refusal } from "../bus/refusal";
  import Protection from "../changes/Protection.svelte";
  import { getCity } from "../city/city";
  import Indexing from "../documents/Indexing.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";
  import Folder from "./Folder.svelte";
  import FolderPicker from "./FolderPicker.svelte";

  const { agent }: { agent: AgentStatus } = $props();
  const city = getCity();
  const changing = new Attempt();

  const mount = (src: string, access: Access, name?: string) =>
    city.call("agents.mount", { agent: agent.slug, src, access, name });
  const unmount = (name: string) => city.call("agents.unmount", { agent: agent.slug, name });
  const inspect = (path: string) => city.call("folders.inspect", { path, quick: true });
  const mounted = (path: string) => agent.mounts.find(({ target }) => target === path);

  // Being asked makes the core look again, and tell of a folder that has gone or come back.
  const lookAgain = () => void city.call("agents.mounts", { agent: agent.slug }).catch(() => {});
  onMount(lookAgain);

  async function add(typed: string) {
    const { path } = await inspect(typed);
    if (!mounted(path)) await mount(path, "read");
  }

  /** The name stays, since records cite files by it. */
  async function move({ name, access, target }: Mount, typed: string) {
    const { path, shown } = await inspect(typed);
    if (path === target) return lookAgain();
    if (mounted(path)) {
      const message = `${agent.name} already has ${shown}.`;
      const hint = "Choose another folder, or remove the missing one.";
      throw new Refusal({ code: "conflict", message, hint });
    }
    // It has moved for everyone who had it.
    for (const { slug, mounts } of city.everyone.filter((it) => it.slug !== agent.slug)) {
      const theirs = mounts.find((it) => it.target === target);
      if (!theirs || mounts.some((it) => it.target === path)) continue;
      const { name, access } = theirs;
      await city.call("agents.mount", { agent: slug, src: path, access, name });
    }
    await mount(path, access, name);
  }
</script>

<svelte:window onfocus={lookAgain} />

<section class="stack">
  <h2 class="eyebrow">Folders</h2>
  {#if agent.mounts.length > 0}
    <!-- After a refusal, each menu goes back to the access that the folder really has. -->
    {#key changing.error}
      <ul class="plain stack" aria-label="Folders">
        {#each agent.mounts as one (`${one.missing} ${one.target}`)}
          <Folder
            path={one.target}
            among={agent.mounts.map(({ target }) => target)}
            kind={one.kind}
            missing={one.missing}
            quick
            bind:access={
              () => one.access, (access) => changing.run(() => mount(one.target, access))
            }
            onfound={(path) => move(one, path)}
            onremove={() => changing.run(() => unmount(one.name))}
          />
        {/each}
      </ul>
    {/key}
    <Protection agent={agent.slug} />
    <Indexing agent={agent.slug} />
  {/if}
  <Problem error={changing.error} />
  <FolderPicker onpick={add} />
</section>
