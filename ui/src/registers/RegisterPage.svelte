<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import FileDown from "@lucide/svelte/icons/file-down";
  import type { RoutineId } from "../bus/protocol.generated";
  import { heldUp } from "../city/agents";
  import { getCity } from "../city/city";
  import { folderOf } from "../city/routines";
  import Proposal from "../conversation/Proposal.svelte";
  import Working from "../conversation/Working.svelte";
  import { host } from "../host";
  import { Attempt } from "../kit/attempt.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import { meant } from "../kit/meant";
  import Meter from "../kit/Meter.svelte";
  import Modal from "../kit/Modal.svelte";
  import Pill from "../kit/Pill.svelte";
  import { plainly } from "../kit/plainly";
  import Problem from "../kit/Problem.svelte";
  import { capitalised, counted } from "../kit/words";
  import ModelsOffer from "../machine/ModelsOffer.svelte";
  import CellView from "./CellView.svelte";
  import RegisterForm from "./RegisterForm.svelte";
  import Rows from "./Rows.svelte";
  import { money, standing, within } from "./words";

  const { id }: { id: RoutineId } = $props();
  const city = getCity();
  const which = $derived({ routineId: id });
  const live = city.live((ask) => ask("register.show", which));
  const register = $derived(live.value);
  const agent = $derived(city.agent(register?.routine.agents?.[0] ?? ""));
  const doing = new Attempt();

  let changing = $state(false);
  let removing = $state(false);
  let viewing = $state(false);
  let viewed = $state.raw<{ file: string; column?: number }>({ file: "" });
  let savedAt = $state<string>();

  function view(file: string, column?: number) {
    viewed = { file, column };
    viewing = true;
  }

  // Whoever looks at the register has had its news.
  $effect(() => {
    if (register?.routine.result) void city.call("routine.dismiss", which).catch(() => {});
  });

  const pause = (paused: boolean) => city.call("routine.pause", { ...which, paused });
  const retry = () => doing.run(() => city.call("routine.start", which));

  async function save() {
    const { name, base64 } = await city.call("register.save", which);
    const write = (to: string) => city.call("register.save", { ...which, to, replace: true });
    savedAt = await host.saveAs({ name, base64: base64 ?? "", write });
  }

  async function remove() {
    await city.call("routine.remove", which);
    city.go("registers");
  }
</script>

<div class="scroll">
  <div class="page stack loose">
    <header class="stack tight">
      <a class="button quiet small back" href={city.href("registers")}>
        <ArrowLeft size={15} /> Registers
      </a>
      {#if register}
        {const { text, agents, folder, paused, proposedIn } = $derived(register.routine)}
        <div class="row wrap">
          <h1 class="clip">{text}</h1>
          <Pill {...standing(register)} />
          <span class="grow"></span>
          {#if register.rows.length > 0}
            <button class="button primary" disabled={doing.busy} onclick={() => doing.run(save)}>
              <FileDown size={15} /> Save as a workbook
            </button>
          {/if}
        </div>
        <div class="row wrap actions">
          <p class="muted grow">
            {city.nameOf(agents?.[0] ?? "")} reads each file in
            {folderOf(city, agents?.[0], folder ?? "")}.
          </p>
          <button class="button small quiet" onclick={() => (changing = true)}>Change…</button>
          {#if !proposedIn}
            <button
              {@attach paused && meant}
              class="button small quiet"
              onclick={() => doing.run(() => pause(!paused))}
            >
              {paused ? "Resume" : "Pause"}
            </button>
          {/if}
          <button class="button small quiet" onclick={() => (removing = true)}>Remove…</button>
        </div>
      {/if}
    </header>
    <Problem error={live.error} retry={live.refresh} />
    <Problem error={doing.error} />
    {#if savedAt}<p class="muted small" role="status">Saved as {savedAt}</p>{/if}

    {#if register}
      {const { routine, rows, unread, waiting, taskId, totals, looking } = $derived(register)}
      {#if routine.proposedIn}<Proposal {id} />{/if}
      <Problem error={routine.problem} {retry} />
      {#if waiting > 0 && !routine.problem}
        {const all = $derived(rows.length + waiting)}
        {const wait = $derived(agent && heldUp(agent))}
        <section class="card stack" aria-label="Reading">
          <div class="row">
            <Meter
              label="Files read"
              text="{rows.length} of {counted(all, 'file')} read{wait
                ? `. ${agent?.name} is ${wait}.`
                : ''}"
              share={rows.length / all}
            />
            {#if taskId}
              <a class="button small" href={city.href("tasks", taskId)}>See the task</a>
            {/if}
          </div>
          {#if agent?.turn?.conversation === `task:${taskId}`}
            <Working {agent} />
          {:else}
            <Problem error={agent?.trouble} />
          {/if}
        </section>
      {/if}

      {#if rows.length > 0}
        {#if totals.length > 0}
          <section class="columns" aria-label="Totals">
            {#each totals as { column, sums, leftOut } (column)}
              <div class="card stack tight">
                <h2 class="eyebrow">{column}, in total</h2>
                <div class="row wrap sums">
                  {#each sums as { amount, currency, rows } (currency)}
                    <p>
                      <span class="sum">{money(amount, currency)}</span>
                      <span class="muted small">
                        {counted(rows, "row")}{currency ? "" : " with no currency"}
                      </span>
                    </p>
                  {:else}
                    <p class="muted">Nothing to add up yet.</p>
                  {/each}
                </div>
                {#if leftOut.length > 0}
                  <p class="muted small">It leaves out {leftOut.join(", ")}.</p>
                {/if}
              </div>
            {/each}
          </section>
        {/if}
        <Rows {register} onopen={view} />
      {:else if waiting === 0 && !routine.paused && !routine.problem}
        <p class="card muted" role="status">
          {looking
            ? "Looking through the folder…"
            : "Each file that you put in the folder gets a row here."}
        </p>
      {/if}

      {#if unread.length > 0}
        <section class="stack" aria-label="Not read">
          <div class="row">
            <h2 class="grow">{counted(unread.length, "file")} not read</h2>
            {#if !taskId}
              <button {@attach meant} class="button small" onclick={retry}>Try these again</button>
            {/if}
          </div>
          <ul class="plain card stack">
            {#each unread as { file, why } (file)}
              <li>
                <button class="label file" onclick={() => view(file)}>
                  {within(register, file)}
                </button>
                <p class="muted small">{capitalised(plainly(why))}.</p>
              </li>
            {/each}
          </ul>
          {#if unread.some(({ why }) => why.includes("model"))}<ModelsOffer />{/if}
        </section>
      {/if}
    {/if}
  </div>
</div>

{#if register}
  <Modal bind:open={viewing} title={within(register, viewed.file)} wide>
    {#key viewed}<CellView {register} {...viewed} />{/key}
  </Modal>

  <Modal bind:open={changing} title="Change the register" wide>
    <RegisterForm routine={register.routine} onclose={() => (changing = false)} />
  </Modal>

  <Confirm bind:open={removing} title="Remove this register?" yes="Remove" onconfirm={remove}>
    <p>Its rows and your corrections go with it. The files stay as they are.</p>
  </Confirm>
{/if}

<style>
  .page {
    gap: 16px;
    padding-top: 18px;
  }

  .back {
    margin-left: -8px;
  }

  .actions {
    gap: 2px;
  }

  .sums {
    gap: 0 28px;
  }

  .sum {
    margin-right: 4px;
    font-size: 22px;
    font-weight: 650;
    font-variant-numeric: tabular-nums;
    letter-spacing: -0.01em;
  }

  ul.card {
    padding: 14px 16px;
  }

  .file:hover {
    text-decoration: underline;
  }
</style>
