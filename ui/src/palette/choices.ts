// All that the palette can offer.

import type { LucideIcon } from "@lucide/svelte";
import Archive from "@lucide/svelte/icons/archive";
import Bell from "@lucide/svelte/icons/bell";
import BookOpen from "@lucide/svelte/icons/book-open";
import CircleHelp from "@lucide/svelte/icons/circle-question-mark";
import Folder from "@lucide/svelte/icons/folder";
import History from "@lucide/svelte/icons/history";
import Landmark from "@lucide/svelte/icons/landmark";
import MessageCircle from "@lucide/svelte/icons/message-circle";
import Pause from "@lucide/svelte/icons/pause";
import Play from "@lucide/svelte/icons/play";
import Plus from "@lucide/svelte/icons/plus";
import Scale from "@lucide/svelte/icons/scale";
import Settings from "@lucide/svelte/icons/settings";
import Table from "@lucide/svelte/icons/table-2";
import type { City, FoundFiles, Highlight, SearchResults } from "../bus/protocol.generated";
import type { OpenCity } from "../city/city";
import { WING_ICONS } from "../city/wing-icons";
import { WINGS } from "../city/wings";
import { STATUS } from "../committee/words";
import { hrefOfConversation } from "../conversation/address";
import { hrefOfFound, parentOf } from "../files/address";
import { iconOf } from "../files/words";
import { clock, fileName } from "../kit/words";
import { go, type View } from "../route";
import { SECTIONS } from "../settings/sections";
import { watchDemo } from "../welcome/demo";

export type Choice = {
  label: string;
  /** An icon, or the colour of a tile. */
  look: LucideIcon | string;
  aside?: string;
  /** Other words that find it. */
  also?: string;
  excerpt?: Highlight;
  isFile?: boolean;
  run: () => unknown;
};
export type Group = { title: string; choices: Choice[] };

const entries = <Key extends string, Value>(table: Record<Key, Value>) =>
  Object.entries(table) as [Key, Value][];

function commands(city: OpenCity): Choice[] {
  const to = (label: string, look: LucideIcon, view: View, also = "", id?: string): Choice => ({
    label,
    look,
    also,
    run: () => city.go(view, id),
  });
  const ask = () => go({ city: city.id, view: "hall", focus: "chair" });
  const changes: Choice[] = [
    { label: "Ask the chair", look: MessageCircle, also: "message talk", run: ask },
    to("Open a committee", Plus, "new-committee", "new decision"),
    to("Add an agent", Plus, "new-agent", "new create"),
    city.overview.paused
      ? { label: "Resume the city", look: Play, run: () => city.call("city.resume", {}) }
      : { label: "Pause the city", look: Pause, run: () => city.call("city.pause", {}) },
  ];
  return [
    ...(city.overview.city.writable ? changes : []),
    to("Hall", Landmark, "hall", "map home"),
    to("Needs you", Bell, "needs-you", "inbox approvals"),
    to("Files", Folder, "files", "folders documents browse"),
    to("Made and changed", History, "changes", "changes undo redo files removed deleted restore"),
    to("Decisions", Scale, "decisions", "committees records acts"),
    to("Registers", Table, "registers", "table invoices contracts deadlines totals"),
    ...entries(WINGS).map(([view, { title, also }]) => to(title, WING_ICONS[view], view, also)),
    to("Goal", BookOpen, "knowledge", "instructions knowledge edit", "goal"),
    to("Lines of work", BookOpen, "knowledge", "instructions knowledge domains edit new", "domain"),
    to("Roles", BookOpen, "knowledge", "instructions knowledge edit new", "role"),
    to("Settings", Settings, "settings", "preferences options computer"),
    to("Settings of this city", Settings, "city", "city settings"),
    ...entries(SECTIONS).map(([id, { view, title, also }]) => ({
      ...to(title, Settings, view, also, id),
      aside: "Settings",
    })),
    to("Import a city", Archive, "cities", "bring file"),
    to("New city", Plus, "new-city", "create add"),
    to("Help", CircleHelp, "help", "guide manual"),
    { label: "Watch a demo", look: Play, run: watchDemo },
  ];
}

const folded = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Those that have every word. One that has them in its label comes first. */
function matching(choices: Choice[], typed: string): Choice[] {
  const words = folded(typed).split(/\s+/);
  const has = (text: string) => words.every((word) => folded(text).includes(word));
  return choices
    .filter(({ label, aside = "", also = "" }) => has(`${label} ${aside} ${also}`))
    .toSorted((one, other) => Number(has(other.label)) - Number(has(one.label)));
}

export function offer(
  city: OpenCity,
  cities: City[],
  typed: string,
  found?: SearchResults,
  files?: FoundFiles,
) {
  const agents = city.everyone.map(({ slug, name, role }) => ({
    label: name,
    look: city.colourOf(slug),
    aside: city.roleName(role),
    also: "folders skills",
    run: () => city.go("agent", slug),
  }));
  const others = cities
    .filter(({ id }) => id !== city.id)
    .map(({ id, name, colour }) => ({
      label: name,
      look: colour,
      run: () => go({ city: id, view: "hall" }),
    }));
  const near: Group[] = [
    { title: "Commands", choices: matching(commands(city), typed) },
    { title: "Agents", choices: matching(agents, typed) },
    { title: "Cities", choices: matching(others, typed) },
  ];
  const leads = ({ choices: [first] }: Group) =>
    Number(first !== undefined && folded(first.label).startsWith(folded(typed)));
  near.sort((one, other) => leads(other) - leads(one));
  // Files come later than the rest, so they stand last, where they move nothing.
  const far = [...(found ? records(city, found) : []), ...(files ? [filesOf(city, files)] : [])];
  return [...near, ...far].filter((one) => one.choices.length > 0);
}

function records(city: OpenCity, { decisions, messages }: SearchResults): Group[] {
  return [
    {
      title: "Decisions",
      choices: decisions.map(({ deliberationId, question, status, excerpt }) => ({
        label: question,
        look: Scale,
        aside: STATUS[status].text,
        excerpt,
        run: () => city.go("committee", deliberationId),
      })),
    },
    {
      title: "Conversations",
      choices: messages.map(({ agent, conversation, entry, from, at, excerpt }) => ({
        label: city.nameOf(from) + (from === agent ? "" : ` to ${city.nameOf(agent)}`),
        look: MessageCircle,
        aside: clock(at),
        excerpt,
        run: () => (location.hash = hrefOfConversation(city, agent, conversation, entry)),
      })),
    },
  ];
}

function filesOf(city: OpenCity, { files }: FoundFiles): Group {
  const choices = files.map((found) => ({
    label: fileName(found.file),
    look: iconOf(found.file, found.isFolder),
    aside: found.place?.replaceAll(":", ", ") ?? fileName(parentOf(found.path) ?? ""),
    excerpt: found.excerpt ?? undefined,
    isFile: true,
    run: () => (location.hash = hrefOfFound(city, found)),
  }));
  return { title: "Files", choices };
}
