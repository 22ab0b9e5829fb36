<script lang="ts">
  import { untrack } from "svelte";
  import type { AgentStatus, Routine, RoutineKind } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import type { Move, Question } from "../kit/form";
  import MoveForm from "../kit/MoveForm.svelte";
  import Choices from "../kit/Choices.svelte";
  import { KINDS, days, USUAL_DAYS } from "./words";

  const { routine, onclose }: { routine?: Routine; onclose: () => void } = $props();
  const city = getCity();
  const was = untrack(() => routine);
  let kind = $state<RoutineKind>(was?.kind ?? "ask");

  const named = (agents: AgentStatus[]) => () =>
    agents.map(({ slug, name }) => ({ value: slug, label: name }));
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

  const particulars: Record<RoutineKind, Question[]> = $derived({
    ask: [
      text("The question"),
      {
        kind: "menu",
        name: "agents",
        label: "Whom to ask",
        initial: was?.agents?.[0] ?? city.others[0]?.slug,
        options: named(city.others),
      },
    ],
    task: [
      text("What is to be done"),
      done,
      {
        kind: "lines",
        name: "tags",
        label: "Skills that it needs",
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
        initial: was?.agents,
        options: named(city.overview.agents),
      },
    ],
  });

  const move: Move = $derived({
    key: `${city.id}:routine:${was?.id ?? "new"}:${kind}`,
    label: was ? "Save" : "Add the routine",
    questions: [
      ...particulars[kind],
      {
        kind: "menu",
        name: "every",
        label: "Days",
        initial: was?.every ?? "monday",
        options: () =>
          [...new Set([...USUAL_DAYS, was?.every ?? "day"])].map((value) => ({
            value,
            label: days(value),
          })),
      },
      {
        kind: "line",
        name: "at",
        label: "Time",
        hint: "On this computer's clock, such as 9:00 or 5pm.",
        initial: was?.at ?? "09:00",
      },
    ],
    send: (answers) =>
      city.call("routine.set", {
        routineId: was?.id,
        plan: {
          kind,
          every: answers.text("every"),
          at: answers.text("at"),
          text: answers.text("text"),
          agents: answers.list("agents"),
          done: answers.list("done"),
          tags: answers.list("tags"),
        },
      }),
  });
</script>

<Choices legend="What it does" options={KINDS} chosen={kind} onchoose={(it) => (kind = it)} />
{#key kind}<MoveForm {move} {onclose} />{/key}
