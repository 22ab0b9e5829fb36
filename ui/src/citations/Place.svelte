<!-- A cited place as it reads today, wherever its file has gone since. -->
<script lang="ts">
  import type { Actor, CitedFile } from "../bus/protocol.generated";
  import { holderOf } from "../city/agents";
  import { getCity } from "../city/city";
  import { shownPath } from "../city/paths";
  import Preview from "../documents/Preview.svelte";
  import Problem from "../kit/Problem.svelte";
  import { Live } from "../live/live.svelte";

  type Props = { reference: string; file?: CitedFile | null; excerpt: string; by?: Actor };
  const { reference, file, excerpt, by }: Props = $props();
  const city = getCity();

  const now = new Live(async () => {
    if (file) return city.call("citations.follow", { file, excerpt: excerpt.trim() || null });
    const author = (by && city.agent(by)) || city.overview.seat;
    return { agent: holderOf(reference, author, city.everyone), reference, moved: false };
  });
</script>

<Problem error={now.error} retry={now.refresh} />
{#if now.value}
  {#if now.value.moved}
    <p class="muted small">
      It has been moved since, and is now {shownPath(
        city,
        now.value.reference,
        now.value.agent,
      ).replace(/:.*/, "")}.
    </p>
  {/if}
  <Preview
    agent={now.value.agent}
    reference={now.value.reference}
    quotation={file?.quotation || undefined}
  />
{:else if now.error && excerpt}
  <p class="muted small">When it was cited, it read:</p>
  <p class="excerpt" dir="auto">{excerpt}</p>
{/if}
