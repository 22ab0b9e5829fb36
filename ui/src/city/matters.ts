// Where each thing in the city's journal is shown.

import type { Matter } from "../bus/protocol.generated";
import type { View } from "../route";
import type { OpenCity } from "./city";

const VIEW: Record<Matter["type"], View> = {
  task: "tasks",
  worktree: "tasks",
  card: "records",
  lesson: "lessons",
  guardrail: "lessons",
  ledger: "chronicle",
  road: "roads",
  letter: "roads",
  motion: "motions",
  handoff: "handoffs",
  notes: "handoffs",
  amendment: "constitution",
  routine: "routines",
  register: "registers",
  memory: "memory",
  adoption: "city",
  cage: "settings",
  records: "city",
  mounts: "agent",
};

export function hrefOf(city: OpenCity, matter: Matter): string {
  return city.href(VIEW[matter.type], "id" in matter ? matter.id : undefined);
}
