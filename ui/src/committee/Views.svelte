<script lang="ts">
  import type { Deliberation, Position } from "../bus/protocol.generated";
  import Cited from "../citations/Cited.svelte";
  import { ofEveryField } from "../citations/steps";
  import Avatar from "../city/Avatar.svelte";
  import { getCity } from "../city/city";
  import Facts from "./Facts.svelte";
  import Progress from "./Progress.svelte";
  import { split } from "./words";

  const { committee }: { committee: Deliberation } = $props();
  const city = getCity();

  const members = $derived(committee.brief.participants);
  const positions = $derived(new Map(Object.entries(committee.positions)));
  const soleEvidence = (member: string) =>
    (committee.reveal?.soleEvidence ?? [])
      .filter((it) => it.member === member)
      .map(({ reference }) => reference);

  const reservations = (position: Position) =>
    Object.entries({
      "Expected effect": [position.expectedImpact],
      "It would show": [position.visibleWhen],
      "Would withdraw if": [position.withdrawIf],
      Risks: position.risks,
      Unknown: position.unknowns,
    }).filter(([, items]) => items[0]);
</script>

<section class="stack" aria-label="Separate views">
  <header class="row wrap">
    <h2 class="eyebrow grow">Separate views</h2>
    <p class="muted small">
      {#if !committee.reveal}
        {Object.keys(committee.sealed).length} of {members.length} sealed. Nobody, not even you, can read
        one until all are in.
      {:else if positions.size > 0}
        {split(committee)}
      {/if}
    </p>
  </header>

  <div class="views">
    {#each members as member (member)}
      {const name = $derived(city.nameOf(member, committee.names))}
      {const position = $derived(positions.get(member))}
      <article class="card stack" aria-label={name}>
        <header class="row wrap">
          <Avatar actor={member} />
          <h3 class="grow clip">{name}</h3>
          <Progress {committee} {member} />
        </header>
        {#if position}
          {const { citations } = $derived(position)}
          {const others = $derived(ofEveryField(citations))}
          <Facts title="Option" of={position.option ?? ""} />
          <Cited text={position.recommendation || position.reason} citations={others} by={member} />
          {const sole = $derived(soleEvidence(member))}
          {const shared = $derived(position.evidence.filter((it) => !sole.includes(it)))}
          <Facts title="Evidence" of={shared} {citations} by={member} />
          <Facts title="Evidence only it had" of={sole} {citations} by={member} />
          <Facts
            title="The others may not know"
            of={position.onlyICanSee}
            {citations}
            by={member}
          />
          {#if reservations(position).length > 0}
            <details>
              <summary class="muted small">Risks and conditions</summary>
              <div class="stack more">
                {#each reservations(position) as [title, of] (title)}<Facts
                    {title}
                    {of}
                    citations={others}
                    by={member}
                  />{/each}
              </div>
            </details>
          {/if}
        {/if}
      </article>
    {/each}
  </div>

  {#if committee.reveal?.reason}
    <div class="muted small row wrap">Revealed early: <Cited text={committee.reveal.reason} /></div>
  {/if}
</section>

<style>
  section {
    gap: 8px;
  }

  .views {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(270px, 31%), 1fr));
    gap: 14px;
  }

  /* In a narrow card the pill goes below, so that the name stays whole. */
  header {
    row-gap: 6px;
  }

  header h3 {
    flex-basis: 120px;
  }

  .more {
    margin-top: 8px;
  }
</style>
