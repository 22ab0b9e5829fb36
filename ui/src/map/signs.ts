// What is labelled, and in which order of importance.

import { isUncaged } from "../city/agents";
import type { OpenCity } from "../city/city";
import type { Tone } from "../kit/words";
import { project, type Point } from "./iso";
import type { Anchor, Label, Sight } from "./labels";
import { middle, moved, nearestFirst, onGround, SQUARE } from "./layout";
import { ARCH, PIER, SHORE } from "./scenery";
import { standing, type House, type Town } from "./town";

/** In a large city, the scales from which those at work are named, and then everyone. */
const BUSY_FROM = 0.55;
const NAMES_FROM = 0.8;
/** Below this scale, a label's dot alone tells of anything that is not pressing. */
const NOTES_FROM = 1.05;
const SMALL_CITY = 13;
/** The most pressing first. */
const TONES: Tone[] = ["bad", "warn", "accent", "good", "plain"];

const above = (point: Point): Anchor => ({ ...point, side: "above" });
const below = (point: Point): Anchor => ({ ...point, side: "below" });

function ofHouse(house: House, close: boolean): Label {
  const { agent, state, calls, href, peak, origin, shape } = house;
  return {
    key: `agent ${agent.slug}`,
    sort: "agent",
    name: agent.name,
    note: close || calls ? standing(house) : isUncaged(agent) ? "not caged" : undefined,
    tone: state.tone,
    urgent: calls,
    colour: state.tone === "plain" ? house.colour : undefined,
    href,
    anchors: [
      above(peak),
      below({ x: origin.x, y: origin.y + shape.foot }),
      above({ x: origin.x, y: origin.y - shape.top / 3 }),
    ],
  };
}

function ofSquare({ play, plot }: Town, city: OpenCity): Label[] {
  const labels: Label[] = [];
  if (play) {
    labels.push({
      key: "committee",
      sort: "committee",
      name: "Committee",
      note: play.committee.needsOwner ? `${play.phase} · needs you` : play.phase,
      tone: play.tone,
      urgent: true,
      href: city.href("committee", play.committee.id),
      anchors: [below(project(onGround(SQUARE), -26)), above(project(onGround(SQUARE), 44))],
    });
  }
  if (plot) {
    labels.push({
      key: "plot",
      sort: "plot",
      name: "Room for an agent",
      tone: "plain",
      href: city.href("new-agent"),
      anchors: [above(project(onGround(plot), 22))],
    });
  }
  return labels;
}

/** `attended` is the agent under the pointer or in focus, which is named at any scale. */
export function signs(town: Town, city: OpenCity, scale: number, attended?: string): Label[] {
  const districts = town.districts.map(({ district, lots }): Label => ({
    key: `district ${district.id}`,
    sort: "district",
    name: district.name,
    tone: "plain",
    colour: district.colour,
    anchors: nearestFirst(lots, middle(lots)).map((lot) => below(project(onGround(lot), -38))),
  }));
  const gates = town.gateways.map(({ gate, shore, out }): Label => ({
    key: `gate ${gate.address}`,
    sort: "gate",
    name: `Road to ${gate.name}`,
    tone: "plain",
    anchors: [
      out.u + out.v > 0
        ? below(project(moved(shore, out, SHORE + PIER), -8))
        : above(project(moved(shore, out, ARCH), 36)),
    ],
  }));

  const houses = TONES.flatMap((tone) => town.houses.filter(({ state }) => state.tone === tone));
  const isNamed = ({ calls, state, style }: House) =>
    calls ||
    town.houses.length <= SMALL_CITY ||
    (scale >= BUSY_FROM && (state.tone === "accent" || style === "hall"));
  const rest = scale >= NAMES_FROM ? houses.filter((house) => !isNamed(house)) : [];
  const asked = town.houses.filter(({ agent }) => agent.slug === attended);
  const label = (house: House) => ofHouse(house, scale >= NOTES_FROM);
  const labels = [
    ...asked.map((house) => ({ ...ofHouse(house, true), urgent: true })),
    ...ofSquare(town, city),
    ...houses.filter(isNamed).map(label),
    ...gates,
    ...districts,
    ...rest.map(label),
  ];
  return labels.filter(({ key }, index) => index === 0 || key !== labels[0]?.key);
}

/** What labels keep clear of, where they can: above all the town hall, its square and the pins. */
export function sights({ houses, gateways, play }: Town): Sight[] {
  const around = ({ x, y }: Point, half: number, up: number, down: number, worth: number) => ({
    ...{ x: x - half, y: y - up, worth },
    ...{ width: 2 * half, height: up + down },
  });
  return [
    ...houses.map(({ origin, shape, style }) =>
      style === "hall"
        ? around(origin, 48, shape.top - 16, 24, 4)
        : around(origin, 34, shape.top - 6, 14, 1),
    ),
    ...houses.filter(({ calls }) => calls).map(({ peak }) => around(peak, 9, 0, 22, 6)),
    ...gateways.map(({ shore, out }) => around(project(moved(shore, out, ARCH)), 18, 34, 10, 2)),
    around(project(onGround(SQUARE)), 44, 32, 22, play ? 4 : 0.5),
  ];
}
