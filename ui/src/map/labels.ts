// Where labels go. They keep their size at any zoom, so one that finds no room is left out.

import type { Tone } from "../kit/words";
import { within, type Size } from "./camera";
import type { Box, Point } from "./iso";

export type Anchor = Point & { side: "above" | "below" };
export type Label = {
  key: string;
  sort: "agent" | "committee" | "district" | "gate" | "plot";
  name: string;
  /** Said after the name, where there is room. */
  note?: string;
  tone: Tone;
  /** Its note matters more than the names of those that are not. */
  urgent?: boolean;
  colour?: string;
  href?: string;
  /** What it may point at, the best first. */
  anchors: Anchor[];
};
/** `tail` is how far from its left edge it points. */
export type Placed = Box & { label: Label; noted: boolean; side: Anchor["side"]; tail: number };
/** Something that a label should rather not cover. */
export type Sight = Box & { worth: number };
export type Measure = (label: Label, noted: boolean) => number;

export const HEIGHT = 24;
const TAIL = 6;
const GAP = 3;
const EDGE = 6;
/** A tail stays clear of the rounded ends. */
const END = 14;
/** How many square pixels a label would sooner hide than take its next place. */
const SECOND_BEST = 30;

export function overlap(one: Box, other: Box, gap = 0): boolean {
  return (
    one.x < other.x + other.width + gap &&
    other.x < one.x + one.width + gap &&
    one.y < other.y + other.height + gap &&
    other.y < one.y + one.height + gap
  );
}

function* options(label: Label, noted: boolean, width: number, screen: Size): Generator<Placed> {
  for (const { x: at, y: level, side } of label.anchors) {
    const y = Math.round(side === "above" ? level - TAIL - HEIGHT : level + TAIL);
    if (y < 0 || y + HEIGHT > screen.height || width > screen.width - 2 * EDGE) continue;
    for (const wanted of [width / 2, width / 4, (width * 3) / 4, END, width - END]) {
      const x = Math.round(within(at - wanted, EDGE, screen.width - EDGE - width));
      const tail = at - x;
      if (tail < END - 1 || tail > width - END + 1) continue;
      yield { label, noted, side, tail, x, y, width, height: HEIGHT };
    }
  }
}

function shared(one: Box, other: Box): number {
  const across = Math.min(one.x + one.width, other.x + other.width) - Math.max(one.x, other.x);
  const down = Math.min(one.y + one.height, other.y + other.height) - Math.max(one.y, other.y);
  return Math.max(0, across) * Math.max(0, down);
}

/**
 * Earlier labels choose first, each the free place that hides least of the sights. All get their
 * names before any but the urgent gets its note.
 */
export function place(labels: Label[], sights: Sight[], screen: Size, measure: Measure): Placed[] {
  const placed = new Map<Label, Placed>();
  const hidden = (box: Box) => sights.reduce((sum, it) => sum + shared(box, it) * it.worth, 0);

  function tryTo(label: Label, noted: boolean): boolean {
    const others = [...placed.values()].filter((other) => other.label !== label);
    const [best] = [...options(label, noted, measure(label, noted), screen)]
      .map((option, rank) => ({ option, rank }))
      .filter(({ option }) => !others.some((other) => overlap(option, other, GAP)))
      .map(({ option, rank }) => ({ option, cost: hidden(option) + rank * SECOND_BEST }))
      .sort((one, other) => one.cost - other.cost);
    if (best) placed.set(label, best.option);
    return best !== undefined;
  }

  for (const label of labels) {
    if (!(label.urgent && tryTo(label, true))) tryTo(label, false);
  }
  for (const { label, noted } of placed.values()) {
    if (label.note && !noted) tryTo(label, true);
  }
  return [...placed.values()];
}
