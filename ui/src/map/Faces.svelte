<svelte:options namespace="svg" />

<script lang="ts">
  import { shapes } from "../kit/shapes";
  import type { Face } from "./iso";
  import "./paints.css";

  const { faces }: { faces: Face[] } = $props();
</script>

<g {@attach shapes(faces.map(({ d, paint }) => ["path", { d, class: `face ${paint}` }]))} />
