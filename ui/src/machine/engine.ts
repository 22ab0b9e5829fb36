// What an agent thinks with, and what that means for its owner.

import type { Provider, Runtime, RuntimeStatus } from "../bus/protocol.generated";
import { cannotWork, hostOf, runtimeToOffer, whoPays } from "./words";

/** An empty provider or model is the runtime's own. */
export type Engine = { runtime: Runtime; provider: string; model: string };
type Runs = { runtime: Runtime; provider?: string; model?: string | null };
export type Terms = { maker: string; cost: string; documents: string };

export const MAKERS: Record<Runtime, Terms> = {
  claude: {
    maker: "Anthropic",
    cost: "A Claude plan, from about $20 a month",
    documents: "To Anthropic",
  },
  codex: {
    maker: "OpenAI",
    cost: "A ChatGPT plan, from about $20 a month",
    documents: "To OpenAI",
  },
  opencode: {
    maker: "Anomaly",
    cost: "Whatever the provider that you sign in to charges",
    documents: "To that provider",
  },
  kimi: {
    maker: "Moonshot AI",
    cost: "A Kimi Code plan, or a key that is billed for each use",
    documents: "To Moonshot AI",
  },
  gemini: {
    maker: "Google",
    cost: "A Google AI Studio key, or your organisation’s licence. A personal Google account no longer works",
    documents: "To Google",
  },
};

export const engineOf = ({ runtime, provider, model }: Runs): Engine => ({
  runtime,
  provider: provider ?? "",
  model: model ?? "",
});

export const isFree = (model: string) => /^opencode\/(big-pickle|.*-free)$/.test(model);

/** A provider of the owner's needs no sign-in, and nor does a free model that they have chosen. */
export function isHeld(status: RuntimeStatus, { provider, model }: Omit<Runs, "runtime"> = {}) {
  const needsNoSignIn = Boolean(provider) || isFree(model ?? "");
  return cannotWork(status) && !(needsNoSignIn && status.readiness === "signed_out");
}

/** A new agent follows a chair whose provider or free model the owner chose. */
export function engineToOffer(runtimes: RuntimeStatus[], chair?: Runs): Engine {
  if (chair && (chair.provider || isFree(chair.model ?? ""))) return engineOf(chair);
  return engineOf({ runtime: runtimeToOffer(runtimes, chair?.runtime) });
}

/** On a runtime that is installed already, if one can use it. */
export function engineAt(provider: Provider, runtimes: RuntimeStatus[], model = ""): Engine {
  const isInstalled = (one: Runtime) => runtimes.some((it) => it.runtime === one && it.path);
  const runtime = provider.runtimes.find(isInstalled) ?? provider.runtimes[0] ?? "";
  return { runtime, provider: provider.id, model };
}

export function termsOf(status: RuntimeStatus, model: string, provider?: Provider): Terms {
  const usual = MAKERS[status.runtime] ?? { maker: "", cost: "", documents: "" };
  const maker = `${status.name}, made by ${usual.maker}`;
  const billedBy = (address: string) => ({
    maker,
    cost: `Whatever ${hostOf(address)} charges for each use`,
    documents: `To ${hostOf(address)}`,
  });
  if (provider?.server) {
    const isLocal = provider.models.find(({ id }) => id === model)?.local ?? true;
    if (isLocal) return { maker, cost: "Nothing", documents: "They stay on this computer" };
    return { maker, cost: `Your ${provider.name} plan`, documents: `To ${provider.name}’s cloud` };
  }
  if (provider) return billedBy(provider.address);
  if (isFree(model)) {
    return {
      maker,
      cost: "Nothing",
      documents: "To OpenCode and the model’s maker, who may train on them",
    };
  }
  if (status.hasKey && status.keyAddress) return billedBy(status.keyAddress);
  if (status.readiness !== "ready") return { ...usual, maker };
  // Its own settings may lead a sign-in that is no plan to another address.
  const isOwn = status.account?.billing === "subscription" || status.runtime === "opencode";
  const documents =
    isOwn || !status.keyAddress ? usual.documents : `To ${hostOf(status.keyAddress)}`;
  return { maker, cost: whoPays(status), documents };
}
