<script lang="ts">
  import type { Lesson } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Modal from "../kit/Modal.svelte";
  import Learnt from "./Learnt.svelte";
  import LessonForm from "./LessonForm.svelte";

  const { lesson, sought }: { lesson: Lesson; sought: boolean } = $props();
  const city = getCity();
  let editing = $state(false);

  const titled = $derived(!lesson.text.startsWith(lesson.title.replace(/…$/, "")));
  const retire = (retired: boolean) => city.call("lesson.edit", { lessonId: lesson.id, retired });
</script>

<Learnt
  record={lesson}
  name={lesson.title}
  task={lesson.tasks[0]}
  {sought}
  {retire}
  onedit={() => (editing = true)}
>
  <div class="stack tight">
    {#if titled}<h3>{lesson.title}</h3>{/if}
    <p class="typed">{lesson.text}</p>
    {#each lesson.effects.filter(({ delta }) => delta !== 0) as { agent, delta }, index (index)}
      <p class="muted small">
        Makes {city.nameOf(agent)}
        {delta < 0 ? "less" : "more"} likely to be chosen for such work.
      </p>
    {/each}
  </div>
</Learnt>

<Modal bind:open={editing} title="Edit the lesson">
  <LessonForm {lesson} ondone={() => (editing = false)} />
</Modal>
