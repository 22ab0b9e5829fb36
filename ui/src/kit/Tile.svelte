<script lang="ts">
  import { initial } from "./words";

  const { name, colour, size = 24 }: { name: string; colour: string; size?: number } = $props();
</script>

<span
  aria-hidden="true"
  data-initial={initial(name)}
  style:--colour={colour}
  style:--size="{size}px"
></span>

<style>
  span {
    display: grid;
    flex: none;
    place-items: center;
    width: var(--size);
    height: var(--size);
    border-radius: 30%;
    background: oklch(from var(--colour) 0.52 min(c, 0.16) h);
    color: #fff;
    font-size: calc(var(--size) * 0.48);
    font-weight: 700;
    line-height: 1;
  }

  span::before {
    content: attr(data-initial);
  }
</style>
