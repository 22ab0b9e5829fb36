import type { LucideIcon } from "@lucide/svelte";
import Archive from "@lucide/svelte/icons/archive";
import ArrowRightLeft from "@lucide/svelte/icons/arrow-right-left";
import Award from "@lucide/svelte/icons/award";
import BookOpen from "@lucide/svelte/icons/book-open";
import Brain from "@lucide/svelte/icons/brain";
import CalendarClock from "@lucide/svelte/icons/calendar-clock";
import FileLock from "@lucide/svelte/icons/file-lock";
import Gauge from "@lucide/svelte/icons/gauge";
import Hammer from "@lucide/svelte/icons/hammer";
import History from "@lucide/svelte/icons/history";
import Lightbulb from "@lucide/svelte/icons/lightbulb";
import Messages from "@lucide/svelte/icons/messages-square";
import ScrollText from "@lucide/svelte/icons/scroll-text";
import Signpost from "@lucide/svelte/icons/signpost";
import type { WingView } from "./wings";

/** Apart from the wings' words, so that the first screen does not wait for them. */
export const WING_ICONS: Record<WingView, LucideIcon> = {
  tasks: Hammer,
  routines: CalendarClock,
  knowledge: BookOpen,
  memory: Brain,
  constitution: ScrollText,
  motions: Messages,
  handoffs: ArrowRightLeft,
  roads: Signpost,
  records: Award,
  lessons: Lightbulb,
  reservations: FileLock,
  chronicle: History,
  usage: Gauge,
  cities: Archive,
};
