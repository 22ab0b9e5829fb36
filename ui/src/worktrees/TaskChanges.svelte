<script lang="ts">
  import type { Task } from '../bus/protocol.generated';

  const { task }: { task: Task } = $props();
</script>

<section aria-label="Changes for {task.title}"></section>
