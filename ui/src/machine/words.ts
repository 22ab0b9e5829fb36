import type {
  Billing,
  DocumentModels,
  Installing,
  ModelsDownload,
  Readiness,
  Runtime,
  RuntimeStatus,
} from "../bus/protocol.generated";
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

export const NEEDS_NODE: Runtime[] = ["kimi", "gemini"];

export const hostOf = (address: string) => address.split("/")[2] ?? address;

export const megabytes = (bytes: number) => Math.ceil(bytes / 1e6);

/** What an install is doing, and how much of its bar that fills. */
export function installStep({ stage, receivedBytes, expectedBytes }: Installing) {
  if (stage === "unpacking") return { text: "Unpacking…", share: 0.85 };
  if (stage === "checking") return { text: "Checking that it runs…", share: 0.95 };
  if (receivedBytes === 0) return { text: "Connecting…", share: 0 };
  const of = expectedBytes ? ` of ${megabytes(expectedBytes)}` : "";
  return {
    text: `Downloading its maker’s package: ${megabytes(receivedBytes)}${of} MB`,
    share: expectedBytes ? (0.8 * receivedBytes) / expectedBytes : 0,
  };
}

export function downloadStep(download?: ModelsDownload | null) {
  if (!download?.receivedBytes) return { text: "Connecting…", share: 0 };
  const { receivedBytes, expectedBytes } = download;
  return {
    text: `${megabytes(receivedBytes)} of ${megabytes(expectedBytes)} MB`,
    share: receivedBytes / expectedBytes,
  };
}

export function modelsOffer({ scans, meanings }: DocumentModels) {
  if (scans) return "Search by meaning too?";
  return meanings ? "Read scans and photos too?" : "Read scans, and search by meaning?";
}

const READINESS: Record<Readiness, Badge> = {
  missing: { text: "Not installed", tone: "plain" },
  unchecked: { text: "Not checked", tone: "plain" },
  too_old: { text: "Too old", tone: "warn" },
  signed_out: { text: "Signed out", tone: "warn" },
  broken: { text: "Does not start", tone: "bad" },
  ready: { text: "Ready", tone: "good" },
};

export const waitsForGateway = ({ readiness, gateway, hasKey }: RuntimeStatus) =>
  readiness === "signed_out" && gateway !== null && !hasKey;

export const badgeOf = (status: RuntimeStatus): Badge =>
  waitsForGateway(status) ? { text: "Gateway found", tone: "accent" } : READINESS[status.readiness];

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
function likeliest(runtimes: RuntimeStatus[]): Runtime {
  const hopeful = runtimes.find((status) => !cannotWork(status));
  return (hopeful ?? runtimes.find(({ path }) => path))?.runtime ?? EXTERNAL;
}

export const cannotWork = ({ readiness }: RuntimeStatus) =>
  readiness !== "ready" && readiness !== "unchecked";

/** The chair's runtime if it works, else the likeliest, else one that can be installed here. */
export function runtimeToOffer(runtimes: RuntimeStatus[], ofChair?: string): string {
  const chair = runtimes.find(({ runtime }) => runtime === ofChair);
  if (chair && !cannotWork(chair)) return chair.runtime;
  const likely = likeliest(runtimes);
  return likely === EXTERNAL ? ((chair ?? runtimes[0])?.runtime ?? likely) : likely;
}
