<script lang="ts">
  import type { LucideIcon } from "@lucide/svelte";
  import type { Snippet } from "svelte";

  type Props = { icon: LucideIcon; title: string; text: string; children?: Snippet };
  const { icon: Icon, title, text, children }: Props = $props();
</script>

<div class="empty stack">
  <span class="icon"><Icon size={26} /></span>
  <h2>{title}</h2>
  <p class="muted">{text}</p>
  {#if children}<div class="row wrap">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    justify-items: center;
    max-width: 460px;
    margin: auto;
    padding-block: 40px;
    text-align: center;
    text-wrap: balance;
  }

  .icon {
    display: grid;
    padding: 15px;
    border-radius: 18px;
    background: var(--accent-soft);
    color: var(--accent);
  }

  h2 {
    font-size: 19px;
    letter-spacing: -0.01em;
  }

  .row {
    justify-content: center;
    margin-top: 6px;
  }
</style>
