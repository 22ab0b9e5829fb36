import type { RoutinePlan, Slug } from "../bus/protocol.generated";
import { Refusal } from "../bus/refusal";
import type { OpenCity } from "../city/city";

/** `folder` is `mount/path`, or a path on this computer that the agent may not have yet. */
export type Watched = { agent: Slug; folder: string };

export const foldersOf = (city: OpenCity, agent: Slug) =>
  city.agent(agent)?.mounts.filter(({ kind }) => kind !== "file") ?? [];

export function firstWatched(city: OpenCity, plan?: RoutinePlan): Watched {
  const all = city.others.toReversed().map(({ slug }) => slug);
  const agent = plan?.agents?.[0] ?? all.find((it) => foldersOf(city, it)[0]) ?? all[0] ?? "";
  return { agent, folder: plan?.folder ?? foldersOf(city, agent)[0]?.name ?? "" };
}

export function isGiven(city: OpenCity, { agent, folder }: Watched): boolean {
  const inside = (outer: string) => `${folder}/`.replaceAll("\\", "/").startsWith(`${outer}/`);
  return foldersOf(city, agent).some(
    ({ name, target }) => inside(name) || inside(target.replaceAll("\\", "/")),
  );
}

/** Lets the agent read the folder, unless it can already. */
export async function give(city: OpenCity, watched: Watched) {
  if (!watched.folder) {
    const hint = "Choose the folder that holds the files.";
    throw new Refusal({ code: "invalid_input", message: "No folder is chosen.", hint });
  }
  if (isGiven(city, watched)) return;
  await city.call("agents.mount", { agent: watched.agent, src: watched.folder, access: "read" });
}
