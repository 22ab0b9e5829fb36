// What each part of the Hall is called, and a line that says what it is for.

import type { View } from "../route";

/** `also` holds other words that find it in the search. */
export type Wing = { title: string; about: string; also: string };

export const WINGS = {
  tasks: {
    title: "Tasks",
    about: "Each task goes to the agent with the best record, and another checks it.",
    also: "work jobs board to do",
  },
  routines: {
    title: "Routines",
    about: "What the city does by itself, at set times or when a file arrives.",
    also: "schedule scheduled jobs repeat daily weekly assembly",
  },
  knowledge: {
    title: "Instructions",
    about: "The city’s goal, and what agents are told about their work and their roles.",
    also: "knowledge standing edit",
  },
  memory: {
    title: "Memory",
    about: "What agents remember from one conversation to the next.",
    also: "remembered forget",
  },
  constitution: {
    title: "City rules",
    about: "The rules that every agent follows, and the changes that they suggest.",
    also: "constitution amendments assembly",
  },
  motions: {
    title: "Debates",
    about: "Agents argue a question in the open, and what they settle on becomes tasks.",
    also: "motions assembly",
  },
  handoffs: {
    title: "Handovers",
    about: "What one agent found or needs, passed on to another.",
    also: "handoffs notes assembly",
  },
  roads: {
    title: "Roads",
    about: "A road lets this city trade letters with another, yours or someone else’s.",
    also: "letters invitations relay",
  },
  records: {
    title: "Track records",
    about: "What each agent takes on, how well it has done, and how the city chooses one.",
    also: "how tasks are given out router routing scores kinds of work tags",
  },
  lessons: {
    title: "Lessons",
    about: "What agents learnt from past tasks, and the standing checks that came of it.",
    also: "guardrails standing checks",
  },
  reservations: {
    title: "Reservations",
    about: "Files that one agent is working on, which the others are asked to leave.",
    also: "locks work",
  },
  chronicle: {
    title: "History",
    about: "What happened in the city, day by day. You can save it as a report.",
    also: "ledger chronicle report log",
  },
  usage: {
    title: "Usage",
    about: "How much your agents have used, and the budget for each day.",
    also: "budget cost spending tokens",
  },
  cities: {
    title: "All cities",
    about: "Open another city, import one, or bring one back from the archive.",
    also: "switch restore archived",
  },
} satisfies Partial<Record<View, Wing>>;

export type WingView = keyof typeof WINGS;

export const isWing = (view: View): view is WingView => view in WINGS;

/** The wings that are one level down, under More. */
export const MORE: { title: string; views: WingView[] }[] = [
  { title: "What agents go by", views: ["knowledge", "memory", "constitution"] },
  { title: "How they work together", views: ["motions", "handoffs", "roads"] },
  { title: "How tasks are given out", views: ["records", "lessons", "reservations"] },
  { title: "Keeping track", views: ["chronicle", "usage", "cities"] },
];
