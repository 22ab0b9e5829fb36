// Why a task went to its agent. It is read from the figures, so a task stored long ago has it too.

import type { Actor, Routing, RoutingScore, Task } from "../bus/protocol.generated";

type NameOf = (actor: Actor) => string;

/** Figures that are closer than this look the same on the screen. */
const LEVEL = 0.005;

const part = (score: RoutingScore, name: string) => score.parts[name] ?? 0;

export function whyThisAgent(
  { owner, assignment, deliberationId }: Task,
  nameOf: NameOf,
): string | undefined {
  if (!owner) return undefined;
  const who = nameOf(owner);
  if (deliberationId) return `The committee chose ${who}.`;
  if (!assignment) return undefined;
  const { by, named, routing } = assignment;
  if (!named) return (routing && whyChosen(routing, nameOf)) ?? `The city chose ${who}.`;

  const how = by === owner ? `${who} took this task itself` : `${nameOf(by)} chose ${who}`;
  const advice = routing?.recommendation;
  return advice && advice !== owner
    ? `${how}, though the city would have chosen ${nameOf(advice)}.`
    : `${how}.`;
}

function whyChosen(routing: Routing, nameOf: NameOf): string | undefined {
  const { policy, scores, recommendation, exploration } = routing;
  const own = scores.find(({ agent }) => agent === recommendation);
  if (!own) return undefined;
  const who = nameOf(own.agent);
  const others = scores.filter((it) => it.eligible && it !== own);
  const [next] = others;
  if (!next) return `${who} was the only agent that could take this task.`;

  if (exploration) {
    return policy === "epsilon" || policy === "thompson"
      ? `${who} was drawn by lot, so that the favourite does not get every task.`
      : `${who} was given a turn, because less is known of its work than of the favourite’s.`;
  }
  if (Math.abs(own.total - next.total) < LEVEL / (policy === "bayes" ? 1 : 10)) {
    return `${who} and ${nameOf(next.agent)} looked equally suited to this task, so either would do.`;
  }
  if (policy !== "bayes") {
    return `${who} had the best mix of results, ratings, cost and free time.`;
  }
  const asAble = others.find((it) => part(it, "expected") > part(own, "expected") - LEVEL);
  if (!asAble) return `${who} looked best suited to this kind of work.`;
  const lead = (name: string) => part(own, name) - part(asAble, name);
  const other = nameOf(asAble.agent);
  if (lead("availability") > 0 && lead("availability") >= lead("lessons")) {
    return `${who} got this task because ${other}, who looked at least as able, was busy or held up.`;
  }
  return lead("lessons") > LEVEL
    ? `A lesson from earlier work put ${who} ahead of ${other}.`
    : `${who} and ${other} looked equally able, and ${who} had been tried less.`;
}
