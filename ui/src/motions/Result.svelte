<script lang="ts">
  import type { Motion } from "../bus/protocol.generated";
  import Cited from "../citations/Cited.svelte";
  import { getCity } from "../city/city";
  import Problem from "../kit/Problem.svelte";
  import { moment } from "../kit/words";
  import { standing } from "../tasks/words";
  import { tasking } from "./moves";
  import Moves from "../kit/Moves.svelte";
  import { STATUS, tallied } from "./words";

  const { motion }: { motion: Motion } = $props();
  const city = getCity();
  const tasks = city.live((ask) => ask("task.list", { motion: motion.id }));
</script>

<section class="card stack" aria-label="Result">
  <div class="row wrap">
    <h2 class="grow">{STATUS[motion.status].text}</h2>
    <p class="label">{tallied(motion.tally)}</p>
  </div>
  <Cited text={motion.rationale ?? ""} />
  {#if motion.closedBy && motion.closedAt}
    <p class="muted small">{city.nameOf(motion.closedBy)} closed it · {moment(motion.closedAt)}</p>
  {/if}
  <Problem error={tasks.error} retry={tasks.refresh} />
  {#each tasks.value ?? [] as task (task.id)}
    <p>
      Task: <a href={city.href("tasks", task.id)}>{task.title}</a>
      <span class="muted">· {standing(task, city.overview).text}</span>
    </p>
  {/each}
  {#if tasks.value && motion.status === "adopted" && city.overview.city.writable}
    <Moves moves={[tasking(city, motion, tasks.value.length === 0)]} />
  {/if}
</section>
