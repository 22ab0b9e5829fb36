// What the demo says of each step. It follows the committee's record, and never a clock.

import type { Actor, Deliberation, Step } from "../bus/protocol.generated";
import { listed } from "../kit/words";

export type Scene = {
  title: string;
  text: string;
  /** What the watcher can do now. */
  tip?: string;
  /** Nothing more will happen by itself. */
  isOver?: boolean;
};

export const OPENING: Scene = {
  title: "A bookshop asks its chair a question",
  text: "An agent is an AI assistant with its own folders. The chair is the agent that answers you and leads the others.",
};

export const INTERRUPTED: Scene = {
  title: "The script was interrupted",
  text: "These agents know only their lines, so they cannot find another way on. Real ones can.",
  isOver: true,
};

type Teller = (committee: Deliberation, who: string, nameOf: (actor: Actor) => string) => Scene;

const SCENES: Record<Step, Teller> = {
  respond: ({ brief, sealed }) => ({
    title: `The chair has called a committee: ${Object.keys(sealed).length} of ${brief.participants.length} have answered`,
    text: "A committee is a few agents who weigh one question. Each reads its own folders and picks an option, without seeing what the others say.",
  }),
  synthesize: (committee) =>
    isFirstTry(committee)
      ? {
          title: "The views are open, and they differ",
          text: "Each knew something that the others did not. City Hall looks up every source, and marks one of Website’s as not found.",
          tip: "Press a file’s name to see the words behind a claim.",
        }
      : {
          title: "The chair tries again",
          text: "The views still stand. It writes a new summary, with what the check found.",
        },
  consider: (committee, who, nameOf) => {
    const speaker = committee.floor.replies.at(-1)?.actor;
    if (speaker) {
      return {
        title: `${nameOf(speaker)} has added a fact`,
        text: `That is news to ${who}, who may answer it or pass.`,
      };
    }
    return {
      title: `Only ${who} is asked to discuss it`,
      text: isFirstTry(committee)
        ? "The summary goes against its view, so it may object. Those who agree are left in peace."
        : "It is still overruled, so it may object again, or pass.",
    };
  },
  rule_on_floor: ({ floor }, _, nameOf) => ({
    title: `${nameOf(floor.requests.at(-1)?.actor ?? "seat")} asks to speak`,
    text: "It has a fact that the chair has not seen. The chair says who speaks, one at a time.",
  }),
  reply: (_, who) => ({
    title: `${who} speaks`,
    text: "It must show where in its folders it found the fact.",
  }),
  decide: (committee) => ({
    title: isFirstTry(committee) ? "The chair decides" : "The chair corrects its decision",
    text: "It names one agent to do the work and another to check it, and leaves its closing words for when the check is passed.",
  }),
  execute: (committee, who) => ({
    title: `${who} ${isFirstTry(committee) ? "rewrites" : "corrects"} the delivery page`,
    text: "It can change only the folder that it was given.",
  }),
  verify: (committee, who) => ({
    title: `${who} checks the work${isFirstTry(committee) ? "" : " again"}`,
    text: "It reads the new page against the courier’s agreement. No agent checks its own work.",
  }),
  replan: () => ({
    title: "The check found a mistake",
    text: "The page promised weekends and islands, which the courier does not serve. So the question goes back to the chair.",
  }),
  close: () => ({ title: "The check is passed", text: "The committee can now be closed." }),
  unblock: () => INTERRUPTED,
};

const isFirstTry = ({ earlierRounds }: Deliberation) => earlierRounds.length === 0;

export function sceneOf(committee: Deliberation, nameOf: (actor: Actor) => string): Scene {
  const { status, waiting, chair } = committee;
  if (status === "closed") {
    return {
      title: "Decided, done and checked",
      text: "The chair’s closing words are your answer. Meanwhile Accounts has listed the shop’s invoices, under Registers. Now try it with your own folders.",
      isOver: true,
    };
  }
  const step = waiting[0]?.step;
  if (!step || waiting.every(({ overdue }) => overdue)) return INTERRUPTED;
  if (chair === "owner") {
    return {
      title: "You have taken the chair",
      text: "The chair’s steps are now yours, on the committee’s page. The agents still know only their lines.",
      isOver: true,
    };
  }
  const who = waiting.filter((it) => it.step === step).map(({ actor }) => nameOf(actor));
  return SCENES[step](committee, listed(who), nameOf);
}
