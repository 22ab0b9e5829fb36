// Paths as the owner knows them. Agents write a folder by a short name, such as `out-new`.

import type { Mount, Slug } from "../bus/protocol.generated";
import type { Names } from "../kit/names";
import { labelOf } from "../kit/reference";
import { fileName } from "../kit/words";
import type { OpenCity } from "./city";

type City = Pick<OpenCity, "agent" | "everyone">;

/** The folder that City Hall makes for each file that is sent to an agent. */
const ATTACHMENT = String.raw`attached(?:-\d+)?/[0-9a-f]{8,}/`;
const ATTACHED = new RegExp(`^${ATTACHMENT}`);

/** Two agents may know two folders by one name, so the agent's own come first. */
const mountsOf = (city: City, agent?: Slug): Mount[] =>
  [(agent && city.agent(agent)) || [], city.everyone].flat().flatMap(({ mounts }) => mounts);

/** "Out [new]/letter.docx" for `out-new/letter.docx`. An attachment has only its own name. */
export function shownPath(city: City, path: string, agent?: Slug): string {
  if (ATTACHED.test(path)) return path.replace(ATTACHED, "");
  const [first = ""] = path.split(/[/:]/);
  const mount = mountsOf(city, agent).find(({ name }) => name === first);
  if (!mount) return path;
  const [own, rest] = [fileName(mount.target), path.slice(first.length)];
  return mount.kind === "file" && rest.startsWith(`/${own}`) ? rest.slice(1) : own + rest;
}

/** "lease.pdf, page 2". */
export const placeName = (city: City, reference: string, agent?: Slug) =>
  labelOf(shownPath(city, reference, agent));

/** A line that names paths among its words, such as a step of an agent's work. */
export function withShownPaths(city: City, line: string, agent?: Slug): string {
  return line
    .replace(new RegExp(String.raw`(?<![\w/.-])(?:mounts/)?${ATTACHMENT}`, "g"), "")
    .replace(/(?<=^|[\s`“])(?:mounts\/)?([a-z0-9][a-z0-9-]*)(?=[/,`]|$)/gm, (all, name: string) => {
      const own = shownPath(city, name, agent);
      return own === name ? all : own;
    });
}

export function namesIn(city: City): Names {
  return {
    path: (written) => shownPath(city, written),
    of(written) {
      if (written === "owner") return "you";
      const agent = city.agent(written);
      if (agent) return agent.name;
      const path = shownPath(city, written);
      const isPlace = /\.\w{2,4}:/.test(written);
      if (isPlace) return `“${labelOf(path)}”`;
      return path === written ? undefined : `“${path}”`;
    },
  };
}
