<script lang="ts">
  import Table from "@lucide/svelte/icons/table-2";
  import { getCity } from "../city/city";
  import { folderOf } from "../city/routines";
  import Empty from "../kit/Empty.svelte";
  import Modal from "../kit/Modal.svelte";
  import Pill from "../kit/Pill.svelte";
  import Problem from "../kit/Problem.svelte";
  import { counted } from "../kit/words";
  import AtLogin from "../routines/AtLogin.svelte";
  import RegisterForm from "./RegisterForm.svelte";
  import { doubtsIn, money, standing } from "./words";

  const city = getCity();
  const registers = city.live(async (ask) => {
    const all = (await ask("routine.list", {})).filter(({ kind }) => kind === "register");
    return Promise.all(all.map(({ id }) => ask("register.show", { routineId: id })));
  });
  let adding = $state(false);
</script>

{#snippet add()}
  {#if city.others.length === 0}
    <a class="button primary" href={city.href("new-agent")}>Add an agent first</a>
  {:else if city.overview.city.writable}
    <button class="button primary" onclick={() => (adding = true)}>New register</button>
  {/if}
{/snippet}

<div class="scroll">
  <div class="page stack loose">
    <header class="row">
      <div class="stack tight grow">
        <h1>Registers</h1>
        <p class="muted">A row for each file in a folder, checked and kept current.</p>
      </div>
      {#if registers.value?.length}{@render add()}{/if}
    </header>
    <Problem error={registers.error} retry={registers.refresh} />
    {#if registers.value?.length === 0}
      <Empty
        icon={Table}
        title="No registers yet"
        text="Pick a folder and say which columns you want: for invoices, the supplier, date, amount and due date. An agent fills it in, and each cell is checked against its page."
        children={add}
      />
    {:else if registers.value}
      <ul class="plain cards">
        {#each registers.value as register (register.routine.id)}
          {const { routine, rows, unread, totals } = $derived(register)}
          {const doubts = $derived(doubtsIn(register))}
          <li>
            <a class="card stack" href={city.href("registers", routine.id)}>
              <div class="row">
                <h2 class="grow clip">{routine.text}</h2>
                <Pill {...standing(register)} />
              </div>
              {#if totals[0]?.sums.length}
                <div>
                  <p class="eyebrow">{totals[0].column}</p>
                  {#each totals[0].sums as { amount, currency } (currency)}
                    <p class="sum">{money(amount, currency)}</p>
                  {/each}
                  {#if totals[0].leftOut.length > 0}
                    <p class="muted small">Without {totals[0].leftOut.join(", ")}</p>
                  {/if}
                </div>
              {/if}
              <p class="muted small">
                {[
                  `${counted(rows.length, "row")} from ${folderOf(city, routine.agents?.[0], routine.folder ?? "")}`,
                  doubts > 0 && `${counted(doubts, "cell")} to look at`,
                  unread.length > 0 && `${unread.length} not read`,
                ]
                  .filter(Boolean)
                  .join(" · ")}
              </p>
            </a>
          </li>
        {/each}
      </ul>
      <AtLogin what="Registers stay current" />
    {/if}
  </div>
</div>

<Modal bind:open={adding} title="New register" wide>
  <RegisterForm onclose={() => (adding = false)} />
</Modal>

<style>
  .cards {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(280px, 1fr));
    gap: 12px;
  }

  a.card {
    align-content: space-between;
    height: 100%;
  }

  .sum {
    font-size: 20px;
    font-weight: 650;
    font-variant-numeric: tabular-nums;
    letter-spacing: -0.01em;
  }
</style>
