<!-- Draws every Lucide icon, in place of their slower component: see `vite.config.ts`. -->
<script lang="ts">
  import { shapes, type Shape } from "./shapes";

  type Props = {
    icon: { node: Shape[] };
    size?: number;
    color?: string;
    "aria-label"?: string;
  };
  const { icon, size = 24, color = "currentColor", "aria-label": label }: Props = $props();
</script>

<svg
  width={size}
  height={size}
  viewBox="0 0 24 24"
  fill="none"
  stroke={color}
  stroke-width="2"
  stroke-linecap="round"
  stroke-linejoin="round"
  role={label && "img"}
  aria-label={label}
  aria-hidden={label ? undefined : true}
  {@attach shapes(icon.node)}
></svg>
