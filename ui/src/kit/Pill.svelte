<script lang="ts">
  import type { Badge } from "./words";

  const { text, tone }: Badge = $props();
</script>

<span class="pill {tone}">{text}</span>
