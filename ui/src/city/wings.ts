// The parts of the Hall that hold several screens, each a tab.

import type { View } from "../route";

export type Wing = { title: string; about: string; tabs: { view: View; label: string }[] };

export const WORK: Wing = {
  title: "Work",
  about: "Each task goes to the agent with the best record, and another checks it.",
  tabs: [
    { view: "tasks", label: "Tasks" },
    { view: "records", label: "Track records" },
    { view: "lessons", label: "Lessons" },
    { view: "reservations", label: "Reservations" },
    { view: "chronicle", label: "Chronicle" },
  ],
};

export const ASSEMBLY: Wing = {
  title: "Assembly",
  about: "How your agents argue, pass on what they find, and keep their rules and hours.",
  tabs: [
    { view: "motions", label: "Motions" },
    { view: "handoffs", label: "Handoffs" },
    { view: "constitution", label: "Constitution" },
    { view: "routines", label: "Routines" },
  ],
};

export const viewsOf = ({ tabs }: Wing) => tabs.map(({ view }) => view);
