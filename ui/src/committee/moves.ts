// Which moves are open to the owner. The core has the last word: this only spares them refusals.

import type { Deliberation, Step } from "../bus/protocol.generated";
import { OWNER, SEAT, type OpenCity } from "../city/city";
import type { Move } from "../kit/form";
import { verbs } from "./verbs";
import { isOver } from "./words";

const MAX_FAILED_VERIFICATIONS = 3;

function ownerPresides(committee: Deliberation, city: OpenCity): boolean {
  return (
    committee.chair === OWNER ||
    city.ownerChairs ||
    committee.waiting.some(({ actor, overdue }) => actor === OWNER || (actor === SEAT && overdue))
  );
}

/** While a chair with a runtime is at work on a step, the owner does not race it. */
function ownerOwes({ waiting }: Deliberation, city: OpenCity, owed: Step): boolean {
  return waiting.some(
    ({ actor, step, overdue }) =>
      step === owed && (city.fallsToOwner(actor) || (actor === SEAT && overdue)),
  );
}

export function legalMoves(committee: Deliberation, city: OpenCity): Move[] {
  if (!city.overview.city.writable) return [];
  const verb = verbs(committee, city);
  const decision = committee.decisions.at(-1);
  if (isOver(committee.status)) return decision ? [verb.reopen(decision)] : [];
  if (!ownerPresides(committee, city)) return [verb.cancel()];

  const moves: Move[] = [];
  switch (committee.status) {
    case "collecting":
      moves.push(verb.reveal());
      break;
    case "review":
      moves.push(verb.synthesize());
      break;
    case "deliberating": {
      const { requests, active } = committee.floor;
      const pending = requests.filter(({ status }) => status === "pending");
      if (active) moves.push(verb.revoke(active));
      else moves.push(...(pending.length > 0 ? pending.map(verb.grant) : [verb.decide()]));
      moves.push(...pending.map(verb.deny));
      break;
    }
    case "executing":
      if (decision && ownerOwes(committee, city, "execute")) moves.push(verb.submit(decision));
      if (decision) moves.push(verb.reassign(decision));
      break;
    case "verifying":
      if (decision && ownerOwes(committee, city, "verify")) moves.push(verb.verify(decision));
      if (decision) moves.push(verb.reassign(decision));
      break;
    case "verification_failed":
      moves.push(verb.replan());
      if (committee.progress.failedVerifications >= MAX_FAILED_VERIFICATIONS) {
        moves.push(verb.acceptUnverified());
      }
      break;
    case "verified":
      moves.push(verb.close());
  }
  if (committee.waiting.some(({ overdue }) => overdue)) moves.push(verb.remind());
  return [...moves, verb.cancel()];
}
