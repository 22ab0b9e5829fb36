<script lang="ts">
  import type { Kind } from "../../bus/protocol.generated";

  /** There is a crate for each folder, as far as the lawn has room. */
  const { kind, colour, crates }: { kind: Kind; colour: string; crates: number } = $props();

  const SPOTS = ["52 136", "84 152", "116 168", "206 168", "238 152"];
  const shade = (percent: number, towards: string) =>
    `color-mix(in srgb, ${colour} ${percent}%, ${towards})`;
</script>

<svg viewBox="0 0 320 226" aria-hidden="true">
  <path d="M160 66 318 145 160 224 2 145z" fill="var(--lawn)" />
  <path d="m172 172 72-36 36 18-72 36z" opacity="0.1" />
  <path d="m84 78 88 44v50l-88-44z" style:fill={shade(78, "white")} />
  {#if kind === "knowledge"}
    <path d="m172 122 36-62 36 26v50l-72 36z" style:fill={shade(88, "black")} />
    <path d="m116 12 93 46-39 70-94-47z" style:fill={shade(58, "white")} />
    <path d="m209 58 43 29-8 4-35-23-35 62-4-2z" style:fill={shade(68, "black")} />
  {:else}
    <path d="m172 122 72-36v50l-72 36z" style:fill={shade(88, "black")} />
    <path d="m156 42 88 44-72 36-88-44z" style:fill={shade(58, "white")} />
    {#if kind === "code"}
      {#each ["0 0", "40 20"] as shift (shift)}
        <g transform="translate({shift})">
          <path d="m98 77 56-28 28-6-56 28z" style:fill={shade(40, "white")} />
          <path d="m98 77 28-6v20z" style:fill={shade(78, "white")} />
          <path d="m126 71 56-28v20l-56 28z" fill="#ffe39a" />
        </g>
      {/each}
    {:else}
      <path d="m142 42 22 11v42l-22-11z" style:fill={shade(78, "white")} />
      <path d="m164 53 22-11v42l-22 11z" style:fill={shade(88, "black")} />
      <path d="m164 4-27 39 27 14z" style:fill={shade(50, "white")} />
      <path d="m164 4 27 39-27 14z" style:fill={shade(68, "black")} />
      <circle r="6.5" transform="matrix(1 .5 0 1 153 69)" fill="#ffe39a" />
    {/if}
  {/if}
  <path d="m95 99 14 7v17l-14-7zm25 12.5 14 7v17l-14-7zm25 12.5 14 7v17l-14-7z" fill="#ffe39a" />
  <path d="m199 128 18-9v30.5l-18 9z" style:fill={shade(45, "black")} />
  {#each SPOTS.slice(0, crates) as spot (spot)}
    <g transform="translate({spot})">
      <path d="m0-18 15 7.5L0-3l-15-7.5z" fill="#e6d2ab" />
      <path d="M-15-10.5 0-3v16l-15-7.5z" fill="#d4b47c" />
      <path d="M15-10.5 0-3v16l15-7.5z" fill="#b08c50" />
    </g>
  {/each}
</svg>

<style>
  svg {
    width: 100%;
    max-height: 30vh;
  }
</style>
