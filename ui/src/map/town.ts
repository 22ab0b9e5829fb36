// All that the map and its list show, worked out from the core's replies.

import type { AgentStatus, CityMap, District, Gate } from "../bus/protocol.generated";
import { isUncaged, presence } from "../city/agents";
import { SEAT, type OpenCity } from "../city/city";
import { counted, listed, type Badge } from "../kit/words";
import { building, type Shape, type Style } from "./buildings";
import { edges, project, type Box, type Point, type Spot } from "./iso";
import {
  exits,
  HALL,
  island,
  keyOf,
  lotsOf,
  MAX_GATES,
  moved,
  onGround,
  settle,
  SQUARE,
  type Extent,
} from "./layout";
import { staged, type Play } from "./play";
import { CLIFF, land, PIER, sortOf, type CrateSort } from "./scenery";

export type House = {
  agent: AgentStatus;
  lot: Spot;
  style: Style;
  shape: Shape;
  /** The building's origin, and the point above it that is clear of its roof. */
  origin: Point;
  peak: Point;
  colour: string;
  href: string;
  state: Badge;
  /** It has a pin over its roof. */
  calls: boolean;
  verified: number;
  district?: District;
};
export type Gateway = { gate: Gate; shore: Spot; out: Spot };
export type Town = {
  /** The town hall comes first. */
  houses: House[];
  districts: { district: District; lots: Spot[] }[];
  gateways: Gateway[];
  parks: Spot[];
  /** Where the first agent will live, while there is none. */
  plot?: Spot;
  extent: Extent;
  bounds: Box;
  play?: Play;
};

/** A house stands back from the street, behind its yard. */
export const SETBACK: Spot = { u: -5, v: -5 };
export const PIN = 21;
export const CRATE_WORDS: Record<CrateSort, string> = {
  read: "can read",
  write: "can change",
  missing: "missing",
};

export function survey(city: OpenCity, map: CityMap): Town {
  const { agents, committees, seat } = city.overview;
  const verifiedWork = new Map(Object.entries(map.verifiedWork));
  const homes = new Map(map.districts.flatMap((it) => it.agents.map((slug) => [slug, it])));
  const lots = settle(agents.map(({ slug }) => homes.get(slug)?.id));

  function house(agent: AgentStatus, lot: Spot): House {
    const style = agent.slug === SEAT ? "hall" : agent.kind;
    const verified = verifiedWork.get(agent.slug) ?? 0;
    const shape = building(style, verified);
    const origin = project(moved(onGround(lot), SETBACK, style === "hall" ? 0 : 1));
    const state = presence(agent, city.cannotStart(agent));
    const calls = state.tone === "warn" || state.tone === "bad";
    return {
      ...{ agent, lot, style, shape, origin, state, calls, verified },
      peak: { x: origin.x, y: origin.y - shape.top - (calls ? PIN : 0) },
      colour: city.colourOf(agent.slug),
      href: city.href("agent", agent.slug),
      district: homes.get(agent.slug),
    };
  }

  const houses = [house(seat, HALL), ...agents.map((it, at) => house(it, lots[at] ?? HALL))];
  const [plot] = agents.length === 0 && city.overview.city.writable ? settle([undefined]) : [];
  const gates = map.gates.slice(0, MAX_GATES);
  const extent = island(lots, gates.length);
  const used = new Set([HALL, SQUARE, ...lots, plot ?? HALL].map(keyOf));
  const gateways = exits(extent).flatMap((exit, index) => {
    const gate = gates[index];
    return gate ? [{ gate, shore: onGround(exit), out: exit.out }] : [];
  });
  const districts = map.districts.map((district) => ({
    district,
    lots: houses.filter((it) => it.district === district).map(({ lot }) => lot),
  }));
  return {
    ...{ houses, gateways, plot, extent },
    districts: districts.filter(({ lots }) => lots.length > 0),
    parks: lotsOf(extent).filter((lot) => !used.has(keyOf(lot))),
    bounds: bounds(extent, houses, gateways),
    play: staged(committees),
  };
}

function bounds(extent: Extent, houses: House[], gateways: Gateway[]): Box {
  const { u0, u1, v0, v1 } = edges(land(extent));
  const points = [
    ...[u0, u1].flatMap((u) => [project({ u, v: v0 }), project({ u, v: v1 }, -CLIFF)]),
    // Room is kept for a pin, so that the view holds still when one appears.
    ...houses.map(({ origin, shape }) => ({ x: origin.x, y: origin.y - shape.top - PIN })),
    ...gateways.map(({ shore, out }) => project(moved(shore, out, PIER + 28))),
  ];
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

/** Such as "3 folders (2 can read and 1 missing)". */
export function folders({ mounts }: AgentStatus): string {
  const counts = Object.entries(CRATE_WORDS).flatMap(([sort, words]) => {
    const count = mounts.filter((mount) => sortOf(mount) === sort).length;
    return count > 0 ? [`${count} ${words}`] : [];
  });
  return counts.length > 0
    ? `${counted(mounts.length, "folder")} (${listed(counts)})`
    : "no folders";
}

export const record = ({ verified }: House) =>
  verified > 0 ? counted(verified, "checked result") : "no checked work yet";

/** Such as "asleep, not caged". */
export const standing = ({ agent, state }: House) =>
  state.text + (isUncaged(agent) ? ", not caged" : "");

export const describe = (house: House) =>
  `${house.agent.name}, ${standing(house)}: ${folders(house.agent)}, ${record(house)}`;
