<script lang="ts">
  /** `share` is from 0 to 1. `text` says the same in words, and `label` names the work. */
  const { label, text, share }: { label: string; text: string; share: number } = $props();
</script>

<div class="stack tight grow">
  <span class="muted small">{text}</span>
  <div
    class="track"
    role="progressbar"
    aria-label={label}
    aria-valuenow={Math.round(share * 100)}
    aria-valuetext={text}
  >
    <div style:width="{share * 100}%"></div>
  </div>
</div>

<style>
  .track {
    overflow: hidden;
    height: 6px;
    border-radius: 3px;
    background: var(--sunk);
  }

  .track div {
    height: 100%;
    background: var(--accent);
    transition: width 0.3s linear;
  }
</style>
