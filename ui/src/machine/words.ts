import type { Billing, Readiness, Runtime, RuntimeStatus } from "../bus/protocol.generated";
import type { Badge } from "../kit/words";

export const EXTERNAL = "external";
export const ACP = "acp:";
export const TERMINAL = "terminal:";

export const INSTALL_GUIDES: Record<Runtime, string> = {
  claude: "https://code.claude.com/docs/en/setup",
  codex: "https://developers.openai.com/codex/cli",
  opencode: "https://opencode.ai/docs",
  kimi: "https://moonshotai.github.io/kimi-code/en/guides/getting-started",
  gemini: "https://geminicli.com/docs/get-started/installation/",
};

export const READINESS: Record<Readiness, Badge> = {
  missing: { text: "Not installed", tone: "plain" },
  unchecked: { text: "Not checked", tone: "plain" },
  too_old: { text: "Too old", tone: "warn" },
  signed_out: { text: "Signed out", tone: "warn" },
  broken: { text: "Does not start", tone: "bad" },
  ready: { text: "Ready", tone: "good" },
};

const PAYS: Record<Billing, string> = {
  subscription: "Your subscription pays",
  api_key: "Billed for each use",
  free: "Free of charge",
  unknown: "It does not say who pays",
};

/** Whether City Hall drives its model, and so can choose that and answer its requests. */
export const hasModel = (runtime: Runtime) => runtime !== EXTERNAL && !runtime.startsWith(TERMINAL);

export function whoPays({ account }: RuntimeStatus): string {
  if (!account) return PAYS.unknown;
  return account.label ? `${PAYS[account.billing]}: ${account.label}` : PAYS[account.billing];
}

/** The runtime to offer first: one that may work, or else one that is at least installed. */
export function likeliest(runtimes: RuntimeStatus[]): Runtime {
  const hopeful = runtimes.find(({ readiness }) => ["ready", "unchecked"].includes(readiness));
  return (hopeful ?? runtimes.find(({ path }) => path))?.runtime ?? EXTERNAL;
}
