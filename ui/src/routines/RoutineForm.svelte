<script lang="ts">
  import { untrack } from "svelte";
  import type { AgentStatus, Routine } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import { days } from "../city/routines";
  import { blankValues, type Move, type Question } from "../kit/form";
  import MoveForm from "../kit/MoveForm.svelte";
  import Choices from "../kit/Choices.svelte";
  import { firstWatched, give } from "./folder";
  import FolderField from "./FolderField.svelte";
  import { KINDS, TIMINGS, USUAL_DAYS, type Kind, type Timing } from "./words";

  const { routine, onclose }: { routine?: Routine; onclose: () => void } = $props();
  const city = getCity();
  const was = untrack(() => routine);
  let kind = $state<Kind>(KINDS.find(({ value }) => value === was?.kind)?.value ?? "ask");
  const timingBefore = TIMINGS.find(({ value }) => value === was?.every)?.value ?? "days";
  let timing = $state<Timing>(timingBefore);
  let watched = $state.raw(firstWatched(city, was));

  // One that was removed could not be unticked.
  const agents = was?.agents?.filter((slug) => city.agent(slug));

  const named = (all: AgentStatus[]) => () =>
    all.map(({ slug, name }) => ({ value: slug, label: name }));
  const text = (label: string): Question => ({
    kind: "text",
    name: "text",
    label,
    initial: was?.text,
  });
  const done: Question = {
    kind: "lines",
    name: "done",
    label: "How you will know it is done",
    initial: was?.done?.join("\n"),
  };

  const particulars: Record<Kind, Question[]> = $derived({
    ask: [
      text("The question"),
      {
        kind: "menu",
        name: "agents",
        label: "Whom to ask",
        initial: agents?.[0] ?? city.others[0]?.slug,
        options: named(city.others),
      },
    ],
    task: [
      text("What should be done?"),
      done,
      {
        kind: "lines",
        name: "tags",
        label: "Kinds of work",
        optional: true,
        initial: was?.tags?.join("\n"),
      },
    ],
    committee: [
      text("The question to decide"),
      done,
      {
        kind: "many",
        name: "agents",
        label: "Members",
        initial: agents,
        options: named(city.overview.agents),
      },
    ],
  });

  const set = timingBefore === "days" ? was : undefined;
  const onSetDays: Question[] = [
    {
      kind: "menu",
      name: "every",
      label: "Days",
      initial: set?.every ?? "monday",
      options: () =>
        [...new Set([...USUAL_DAYS, set?.every ?? "day"])].map((value) => ({
          value,
          label: days(value),
        })),
    },
    {
      kind: "line",
      name: "at",
      label: "Time",
      hint: "On this computer's clock, such as 9:00 or 5pm.",
      initial: set?.at ?? "09:00",
    },
  ];

  const move: Move = $derived({
    key: `${city.id}:routine:${was?.id ?? "new"}:${kind}`,
    label: was ? "Save" : "Add the routine",
    edits: Boolean(was),
    questions: [
      ...particulars[kind].filter(
        ({ name }) => timing !== "file" || kind !== "ask" || name !== "agents",
      ),
      ...(timing === "days" ? onSetDays : []),
    ],
    // The form outlives a change of its questions, and so starts with the answers to all.
    blank: blankValues([...particulars[kind], ...onSetDays]),
    async send(answers) {
      const byFiles = timing === "file";
      if (byFiles) await give(city, watched);
      const members = byFiles && kind !== "committee" ? [] : answers.list("agents");
      await city.call("routine.set", {
        routineId: was?.id,
        plan: {
          kind,
          every: timing === "days" ? answers.text("every") : timing,
          at: timing === "days" ? answers.text("at") : was && timing === timingBefore ? was.at : "",
          text: answers.text("text"),
          agents: byFiles ? [watched.agent, ...members] : members,
          folder: byFiles ? watched.folder : undefined,
          done: answers.list("done"),
          tags: answers.list("tags"),
        },
      });
    },
  });
</script>

<Choices legend="What it does" options={KINDS} chosen={kind} onchoose={(it) => (kind = it)} />
<Choices legend="When" options={TIMINGS} chosen={timing} onchoose={(it) => (timing = it)} />
{#if timing === "file"}<FolderField bind:watched />{/if}
{#key kind}<MoveForm {move} {onclose} />{/key}
