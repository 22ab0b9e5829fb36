<script lang="ts">
  import { draw, LEAVE_KEY, newTerminal } from "./draw";
  import Glass from "./Glass.svelte";

  /** A screen of 80 by 24 whose `output` only ever grows. */
  const { output, ontype }: { output: string; ontype: (keys: string) => void } = $props();

  const terminal = newTerminal();
  let note: HTMLElement;
  let written = 0;
  // Old output may hold questions to the terminal, whose answers would now be taken for typing.
  let caughtUp = false;

  function show(glass: HTMLElement) {
    draw(terminal, glass, () => note.focus());
    terminal.onData((keys) => caughtUp && ontype(keys));
    return () => terminal.dispose();
  }

  $effect(() => {
    terminal.write(output.slice(written), () => (caughtUp = true));
    written = output.length;
  });
</script>

<div class="stack tight">
  <Glass {show} fit />
  <p class="muted small" tabindex="-1" bind:this={note}>
    Click it to type into it. {LEAVE_KEY} leaves it.
  </p>
</div>
