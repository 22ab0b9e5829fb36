<!-- A button that opens a menu or a dialog. It stands alone until their code has been read. -->
<script lang="ts">
  import { tick, type Snippet } from "svelte";
  import type * as Bits from "./bits";
  import { popups } from "./popups";
  import Problem from "./Problem.svelte";

  type Props = {
    open: boolean;
    button: Snippet<[{ props: Record<string, unknown> }]>;
    /** All of it, with the same button as its trigger, which must have this id. */
    children: Snippet<[typeof Bits, string]>;
  };
  let { open = $bindable(), button, children }: Props = $props();
  const id = $props.id();
  let wasPressed = $state(false);
  let isHeld = $state(false);
  // A press would be lost if its button were replaced before it is let go.
  const bits = $derived(isHeld && !open ? undefined : popups.loaded);
  const holding = {
    onpointerdown: () => (isHeld = true),
    onkeydown: ({ key }: KeyboardEvent) => (isHeld = key === " "),
    onpointerleave: ({ pointerType }: PointerEvent) => (isHeld &&= pointerType === "touch"),
  };

  async function onclick() {
    [wasPressed, isHeld] = [true, false];
    await popups.load();
    await tick();
    open = true;
  }

  $effect.pre(() => {
    if (bits && document.activeElement?.id === id) {
      void tick().then(() => document.getElementById(id)?.focus());
    }
  });
</script>

{#if bits}
  {@render children(bits, id)}
{:else}
  {@render button({
    props: { id, onclick, ...holding, "aria-haspopup": true, "aria-expanded": false },
  })}
  {#if wasPressed}<Problem error={popups.error} retry={() => location.reload()} />{/if}
{/if}
