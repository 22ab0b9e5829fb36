<script lang="ts">
  import type { BusError } from "../bus/protocol.generated";
  import { asBusError } from "../bus/refusal";
  import { host, type Wanted } from "../host";
  import Busy from "./Busy.svelte";
  import Chooser from "./Chooser.svelte";
  import Problem from "./Problem.svelte";
  import { reveal } from "./reveal";

  type Props = {
    /** The dialogs on offer, each with its button's label. The first is the usual one. */
    dialogs: [Wanted, string][];
    /** A browser takes no drop, so there a path can be pasted instead. */
    typing: { label: string; placeholder: string; action: string };
    /** Invites a drop, which counts anywhere on the form or section around the picker. */
    drop?: string;
    onpick: (path: string) => unknown;
    typed?: string;
  };
  let { dialogs, typing, drop, onpick, typed = $bindable("") }: Props = $props();

  let refusals = $state.raw<BusError[]>([]);
  let looking = $state(0);
  let hovered = $state(false);

  /** One path that is refused does not hold up the others. */
  async function take(asked: string[] | Promise<string[]>) {
    const refused = (thrown: unknown) => void (refusals = [...refusals, asBusError(thrown)]);
    refusals = [];
    const paths = (await Promise.resolve(asked).catch(refused)) ?? [];
    looking += 1;
    for (const path of paths) await Promise.resolve(onpick(path)).catch(refused);
    looking -= 1;
  }

  async function addTyped(event: Event) {
    event.preventDefault();
    const sent = typed;
    if (!sent.trim()) return;
    typed = "";
    await take([sent.trim()]);
    if (refusals.length > 0) typed ||= sent;
  }

  function catchDrops(picker: HTMLElement) {
    if (!drop) return;
    const zone = picker.closest("form, section") ?? picker;
    return host.watchDrags?.(({ at, dropped }) => {
      const over = at !== null && zone.contains(document.elementFromPoint(at.x, at.y));
      hovered = over && dropped.length === 0;
      if (over && dropped.length > 0) void take(dropped);
    });
  }
</script>

<div class={["picker stack", { zone: drop, hovered }]} {@attach catchDrops}>
  {#if drop && host.watchDrags}<p class="label">{drop}</p>{/if}
  <div class="row wrap">
    {#each dialogs as [wanted, label], index (wanted)}
      <Chooser {wanted} {label} quiet={index > 0} onchoose={take} />
    {/each}
  </div>
  {#if !host.choose}
    <div class="row wrap typing">
      <input
        class="input small"
        aria-label={typing.label}
        placeholder={typing.placeholder}
        spellcheck="false"
        bind:value={typed}
        onkeydown={(event) => event.key === "Enter" && !event.isComposing && addTyped(event)}
      />
      {#if typed}
        <button type="button" class="button" onclick={addTyped}>{typing.action}</button>
      {/if}
    </div>
  {/if}
  {#if looking > 0}<Busy text="Looking at it…" />{/if}
</div>
{#each refusals as error (error)}<div {@attach reveal}><Problem {error} /></div>{/each}

<style>
  .picker {
    gap: 10px;
  }

  .zone {
    justify-items: center;
    padding: clamp(14px, 4.5%, 32px);
    border: 1.5px dashed var(--edge);
    border-radius: var(--radius);
    transition: background 0.12s;
  }

  .hovered {
    border: 1.5px solid var(--accent);
    background: var(--accent-soft);
  }

  .row {
    gap: 6px;
  }

  .zone .row {
    justify-content: center;
  }

  .typing {
    width: min(420px, 100%);
  }

  input {
    flex: 1 1 180px;
  }
</style>
