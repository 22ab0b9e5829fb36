import type { Actor, Decision, Deliberation, DeliberationId } from "../bus/protocol.generated";
import { OWNER, type OpenCity } from "../city/city";
import type { Live } from "../live/live.svelte";

export function liveCommittee(city: OpenCity, id: () => DeliberationId): Live<Deliberation> {
  return city.live((ask) => ask("committee.get", { deliberationId: id() }));
}

export const verifierOf = (decision: Decision): Actor =>
  decision.ownerVerifies ? OWNER : decision.verifier;
