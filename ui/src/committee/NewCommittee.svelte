<script lang="ts">
  import Users from "@lucide/svelte/icons/users";
  import type { Authority } from "../bus/protocol.generated";
  import { getCity } from "../city/city";
  import Empty from "../kit/Empty.svelte";
  import type { Option } from "../kit/words";
  import type { Move, Question } from "../kit/form";
  import MoveForm from "../kit/MoveForm.svelte";
  import { WHAT_IT_IS } from "./words";

  const AUTHORITIES: Option<Authority>[] = [
    { value: "recommend", label: "Recommend", hint: "It advises you." },
    { value: "decide", label: "Decide", hint: "It settles the question." },
    { value: "execute", label: "Decide and do it", hint: "An agent carries it out." },
  ];

  const DEADLINES: Option[] = [
    { value: "900", label: "15 minutes" },
    { value: "3600", label: "An hour" },
    { value: "86400", label: "A day" },
    { value: "604800", label: "A week" },
  ];
  const REPLIES: Option[] = ["Never", "Once", "Twice", "Three times"].map((label, count) => ({
    value: String(count),
    label,
  }));

  const HEARINGS: Option[] = [
    { value: "concerned", label: "Those whom it goes against" },
    { value: "everyone", label: "Everyone, which costs more" },
  ];

  const city = getCity();

  const chairing: Question = {
    kind: "one",
    name: "chair",
    label: "Who writes the summary and decides?",
    initial: "seat",
    options: () => [
      { value: "seat", label: city.overview.seat.name },
      { value: "owner", label: "I will chair" },
    ],
  };

  const opening: Move = {
    key: `${city.id}:new-committee`,
    label: "Open the committee",
    questions: [
      { kind: "line", name: "question", label: "The question to decide" },
      {
        kind: "lines",
        name: "options",
        label: "Options to choose among",
        hint: "One on each line. Each member picks one.",
        optional: true,
      },
      { kind: "text", name: "desiredOutcome", label: "What a good result achieves" },
      { kind: "lines", name: "definitionOfDone", label: "How you will know it is done" },
      {
        kind: "many",
        name: "participants",
        label: "Whose evidence could change the answer?",
        options: () =>
          city.overview.agents.map(({ slug, name, role }) => ({
            value: slug,
            label: name,
            hint: city.roleName(role),
          })),
      },
      {
        kind: "one",
        name: "authority",
        label: "How far may it go?",
        initial: "recommend",
        options: () => AUTHORITIES,
      },
      ...(city.ownerChairs ? [] : [chairing]),
      {
        kind: "text",
        name: "context",
        label: "Background",
        hint: "Facts that members need. Leave your own view out.",
        optional: true,
      },
      { kind: "lines", name: "constraints", label: "Limits to respect", optional: true },
      {
        kind: "menu",
        name: "deadlineSeconds",
        label: "Time for each step",
        initial: "900",
        options: () => DEADLINES,
      },
      {
        kind: "menu",
        name: "maxRebuttals",
        label: "How often each member may speak again",
        initial: "2",
        options: () => REPLIES,
      },
      {
        kind: "menu",
        name: "floor",
        label: "Who is asked to answer the summary",
        initial: "concerned",
        options: () => HEARINGS,
      },
    ],
    async send(answers) {
      const opened = await city.call("committee.open", {
        question: answers.text("question"),
        desiredOutcome: answers.text("desiredOutcome"),
        definitionOfDone: answers.list("definitionOfDone"),
        participants: answers.list("participants").filter((slug) => city.agent(slug)),
        authority: AUTHORITIES.find(({ value }) => value === answers.text("authority"))?.value,
        options: answers.list("options"),
        floor: answers.text("floor") === "everyone" ? "everyone" : "concerned",
        chair: answers.text("chair") === "owner" ? "owner" : "seat",
        context: answers.text("context"),
        constraints: answers.list("constraints"),
        deadlineSeconds: Number(answers.text("deadlineSeconds")),
        maxRebuttals: Number(answers.text("maxRebuttals")),
      });
      city.go("committee", opened.deliberationId);
    },
  };
</script>

<div class="scroll">
  <div class="page narrow stack loose">
    <header class="stack tight">
      <h1>Open a committee</h1>
      <p class="muted">
        {WHAT_IT_IS}
      </p>
    </header>
    {#if city.overview.agents.length > 0}
      <MoveForm move={opening} />
    {:else}
      <Empty icon={Users} title="A committee needs members" text="This city has no agents yet.">
        <a class="button primary" href={city.href("new-agent")}>Add your first agent</a>
      </Empty>
    {/if}
  </div>
</div>
