// Generated from the protocol crate by `./dev generate`. Do not edit.

export const MAX_TEXT_CHARS = 64000;
export const MAX_FRAME_BYTES = 1048576;

export type AcceptFindings = { ids: Array<string>, };

export type AcceptSetbacks = { 
/**
 * Without one, all of them.
 */
kind?: SetbackKind | null, };

export type Accepted = { setbacks: Array<Setback>, 
/**
 * The backup that was taken before older journals were accepted.
 */
backup: string | null, 
/**
 * The city is paused, since work that is owed again may have been done already.
 */
paused: boolean, };

export type Access = "read" | "write";

/**
 * Who pays for a runtime's turns.
 */
export type Account = { billing: Billing, 
/**
 * In words for the owner: the plan and address, the provider, or where the key is from.
 */
label: string, };

export type Act = { markdown: string, path: string, };

export type ActiveFloor = { requestId: FloorId, actor: Slug, grantedAt: Time, };

/**
 * Who did something: `owner`, `core`, `seat` or an agent's slug.
 */
export type Actor = string;

export type AddAgent = { name: Text, kind?: Kind | null, role?: Slug | null, runtime?: Runtime | null, 
/**
 * Empty for the runtime's own. On the chair's runtime, it is the chair's unless given.
 */
provider?: Note | null, model?: Text | null, effort?: Text | null, approvals?: Approvals | null, tags: { [key in string]: number }, mounts: Array<NewMount>, };

/**
 * Granting a variable or a server again replaces the earlier one of that name.
 */
export type AddGrant = { agent: Text, grant: Grant, 
/**
 * A variable's value. It goes in the keychain.
 */
value?: Secret | null, };

export type AddGuardrail = { text: Text, tags?: Array<Tag> | null, taskId?: TaskId | null, 
/**
 * Checks it, if the owner approves.
 */
command?: Text | null, };

export type AddGuide = { 
/**
 * `role` or `domain`.
 */
topic: GuideTopic, name: Text, 
/**
 * One line, shown where it is chosen.
 */
summary?: Note | null, text?: Note | null, };

/**
 * Mounting a target again changes its access.
 */
export type AddMount = { agent: Text, 
/**
 * An absolute path, or one that begins with `~`.
 */
src: string, name?: Text | null, access?: Access | null, };

/**
 * Adding a name again replaces that provider. Its key is kept only for the same address.
 */
export type AddProvider = { address: Text, name?: Text | null, dialect?: Dialect | null, key?: Secret | null, };

/**
 * Adding a skill again replaces the copy that the agent has.
 */
export type AddSkill = { agent: Text, 
/**
 * A folder or a zip: an absolute path, or one that begins with `~`.
 */
src: string, };

export type Admission = { 
/**
 * Their name on the relay.
 */
name: Slug, 
/**
 * Their credential, after the steps that they must take.
 */
message: Secret, };

export type AdmitToRelay = { name: Text, 
/**
 * End the credential that this person has, and give a new one. Their mailbox is kept.
 */
replace?: boolean | null, };

export type Adoption = { 
/**
 * What the owner has not yet seen on this computer.
 */
findings: Array<AdoptionFinding>, 
/**
 * Committees that the original tool left open. They wake nobody until one is continued.
 */
unfinished: Array<Summary>, 
/**
 * Why the city cannot be changed now.
 */
readOnly: BusError | null, };

export type AdoptionFinding = { 
/**
 * It changes with the text, so that only what was shown can be accepted.
 */
id: string, agent: Slug, kind: FindingKind, 
/**
 * What it allows, as a phrase by the core.
 */
what: string, 
/**
 * The command line or the path, whole.
 */
text: string, 
/**
 * Whether it keeps the agent from starting.
 */
holds: boolean, };

/**
 * An agent as its city's card describes it. The chair is one too, with the slug `seat`.
 */
export type Agent = { name: string, slug: Slug, kind: Kind, role: Slug, runtime: Runtime, 
/**
 * The id of one of the owner's own providers, in place of the runtime's.
 */
provider?: string, model: string | null, effort: string | null, 
/**
 * Unless the owner has chosen: `free` in the cage, and `ask` outside it.
 */
approvals: Approvals | null, 
/**
 * False if the owner has let it out of the cage, or this computer has none.
 */
caged: boolean, grants: Array<Grant>, always: Array<Allowance>, 
/**
 * Its own rating, 1 to 5, for each sort of task. Until it is given any, they are its role's.
 */
tags: { [key in string]: number }, mounts: Array<Mount>, };

export type AgentName = { name: Text, };

export type AgentSpend = { agent: Slug, name: string, turns: number, 
/**
 * Input and output, without what was read from the provider's cache.
 */
tokens: number | null, cachedTokens: number | null, 
/**
 * In US dollars, as the runtimes price it. A subscription is not billed this.
 */
cost: number | null, 
/**
 * The turns that `tokens` leaves out, because their runtime reported none.
 */
turnsWithoutTokens: number, 
/**
 * The turns that `cost` leaves out.
 */
turnsWithoutCost: number, };

/**
 * An agent, and what it is doing now.
 */
export type AgentStatus = { presence: Presence, turn: Turn | null, 
/**
 * Envelopes that wait for a turn.
 */
queued: number, 
/**
 * Why its last turn failed, until one succeeds.
 */
trouble: BusError | null, 
/**
 * When it tries again, after meeting its provider's rate limit.
 */
limitedUntil: Time | null, name: string, slug: Slug, kind: Kind, role: Slug, runtime: Runtime, 
/**
 * The id of one of the owner's own providers, in place of the runtime's.
 */
provider?: string, model: string | null, effort: string | null, 
/**
 * Unless the owner has chosen: `free` in the cage, and `ask` outside it.
 */
approvals: Approvals | null, 
/**
 * False if the owner has let it out of the cage, or this computer has none.
 */
caged: boolean, grants: Array<Grant>, always: Array<Allowance>, 
/**
 * Its own rating, 1 to 5, for each sort of task. Until it is given any, they are its role's.
 */
tags: { [key in string]: number }, mounts: Array<Mount>, };

export type AgentTrouble = { "type": "cannotStart", problem: BusError, } | { "type": "lastTurnFailed", problem: BusError, } | { "type": "missingMount", mount: Slug, target: string, } | { "type": "uncaged" };

export type AgreeToLoss = { agent: Text, 
/**
 * The name of one of its mounts.
 */
mount: Slug, 
/**
 * False takes the agreement back.
 */
agreed: boolean, };

export type AgreeToNoCage = { 
/**
 * False takes the agreement back.
 */
agreed: boolean, };

/**
 * An "Always allow": one sort of request that is allowed without asking.
 */
export type Allowance = { kind: ToolKind, 
/**
 * The folder, the whole command, the web host or the tool's name.
 */
place: string, };

export type Alongside = { agent: Slug, conversation: ConversationId, };

export type Amendment = { id: AmendmentId, title: Text, reason: Note, diff: string, status: AmendmentStatus, proposedBy: Actor, proposedAt: Time, expiresAt: Time, 
/**
 * Each agent's latest, oldest first.
 */
responses: Array<AmendmentResponse>, 
/**
 * The agents whose response is still awaited.
 */
awaited: Array<Slug>, 
/**
 * How many must agree: as things stand, or as they stood when it was closed.
 */
quorum: number, closedAt: Time | null, 
/**
 * Why it was closed, by the core.
 */
outcome: string, 
/**
 * Whether it is ratified, and the owner has yet to keep or repeal it.
 */
needsOwner: boolean, 
/**
 * Whether it came from the ledger's files.
 */
imported: boolean, 
/**
 * For one that `reflect` drafted: what it found, such as `misroute-rust`.
 */
finding: string | null, };

export type AmendmentId = string;

export type AmendmentResponse = { agent: Slug, response: Assent, reason: Note, at: Time, 
/**
 * False for one that came from the ledger's files, which is shown and not counted.
 */
verified: boolean, };

/**
 * What the owner does with an amendment.
 */
export type AmendmentRuling = "keep" | "repeal" | "reject";

export type AmendmentStatus = "proposed" | "ratified" | "rejected" | "expired" | "repealed";

export type Answer = "allow" | "deny";

export type AnswerChain = { envelopeId: EnvelopeId, 
/**
 * `allow` lets the chain go on. `deny` ends it here.
 */
answer: Answer, };

export type AnswerGuardrail = { guardrailId: GuardrailId, 
/**
 * The proposed command, exactly as it was read.
 */
command: Text, approve: boolean, };

export type AnswerHandoff = { handoffId: HandoffId, answer: HandoffAnswer, 
/**
 * For the sender. Needed to decline.
 */
reason?: Note | null, };

export type AnswerPermission = { id: PermissionId, answer: Answer, 
/**
 * With `allow`: remember the request's allowance.
 */
always?: boolean | null, };

/**
 * When an agent asks the owner. It never asks to read its mounts.
 */
export type Approvals = "ask" | "free" | "never";

export type Ask = { 
/**
 * The agent's slug. The owner may leave it out to ask the chair.
 */
agent?: Text | null, 
/**
 * The question, with all the context that the agent needs.
 */
text: Text, 
/**
 * For the owner: `chat:main` unless given.
 */
conversation?: ConversationId | null, 
/**
 * For the owner: files that were staged.
 */
attachments?: Array<AttachmentId> | null, };

export type AskForChanges = { taskId: TaskId, text?: Note | null, 
/**
 * Also bring in the branch that a merge goes into, and have its conflicts resolved.
 */
resolve?: boolean | null, 
/**
 * The worktree to do that in.
 */
name?: Slug | null, };

export type Assent = "agree" | "disagree" | "abstain" | "request_changes";

export type AssignTask = { taskId: TaskId, agent: Text, };

export type Attachment = { 
/**
 * `mount/path`, as the agent reads and cites it.
 */
path: string, bytes: number, };

export type AttachmentId = string;

export type Audit = { ok: boolean, journals: number, events: number, faults: Array<Fault>, 
/**
 * Those of the faults that can be accepted.
 */
setbacks: Array<Setback>, };

/**
 * Whose work a file's change is.
 */
export type Author = "agent" | "unsure" | "other";

export type Authority = "recommend" | "decide" | "execute";

export type Availability = "idle" | "working" | "hindered" | "blocked" | "reviewing" | "away";

/**
 * What happened in a city after the owner last looked. Each list has its newest first.
 */
export type Away = { since: Time, 
/**
 * The last answer in each of the owner's conversations.
 */
answers: Array<AwayAnswer>, 
/**
 * The committees that decided, had their decision checked, or ended.
 */
decisions: Array<Summary>, changes: Array<Change>, 
/**
 * The last failure of each agent.
 */
failures: Array<AwayFailure>, spend: Spend, };

export type AwayAnswer = { agent: Slug, conversation: ConversationId, 
/**
 * How it begins, on one line.
 */
excerpt: string, };

export type AwayFailure = { agent: Slug, conversation: ConversationId, deliberationId: DeliberationId | null, error: BusError, };

export type Backup = { 
/**
 * The name of its folder.
 */
name: string, path: string, cityId: CityId, cityName: string, reason: BackupReason, takenAt: Time, };

/**
 * What a backup was taken before.
 */
export type BackupReason = "adoption" | "reset" | "restore" | "import" | "accept";

export type Ballot = "for" | "against" | "abstain";

export type Basis = "new_evidence" | "contradiction" | "risk" | "dependency" | "misrepresented";

export type Because = { 
/**
 * Not needed in its conversation.
 */
deliberationId?: DeliberationId | null, 
/**
 * Why. It goes in the act.
 */
reason: Text, };

/**
 * How a runtime's use is paid for.
 */
export type Billing = "subscription" | "api_key" | "free" | "unknown";

export type BlockKind = "paragraph" | "heading" | "row" | "line" | "slide";

export type BranchChanges = { name: Slug, work: SavedWork | null, 
/**
 * Names exactly these contents, whichever commit holds them.
 */
version: string | null, 
/**
 * The first 500.
 */
files: Array<BranchFile>, more: number, 
/**
 * The first 500 files that the agent made and no commit holds, such as those that git ignores.
 */
outside: Array<string>, 
/**
 * The folder that has those files, once a worktree has been removed.
 */
keptIn: string | null, 
/**
 * The files that would stop a merge now.
 */
conflicts: Array<string>, 
/**
 * Whether a merge is refused until its base is brought in, as git may make no merge commit.
 */
isBehind: boolean, 
/**
 * Where a push would go.
 */
remote: string | null, 
/**
 * Why it could not be read.
 */
problem: BusError | null, };

export type BranchFile = { path: string, kind: ChangeKind, 
/**
 * Lines. A file that is not text has none.
 */
added: number, removed: number, };

/**
 * A folder that holds far more than one agent's work.
 */
export type Breadth = "home" | "disk";

export type Brief = { question: Text, desiredOutcome: Text, context: Note, constraints: List, definitionOfDone: NonEmpty, authority: Authority, participants: Array<Slug>, maxRebuttals: number, deadlineSeconds: number, 
/**
 * The answers to choose among. None, or at least two.
 */
options?: Array<Text>, 
/**
 * Every synthesis wakes every member that gave a position.
 */
hearsEveryone?: boolean, };

export type BrowseFolder = { 
/**
 * An absolute path, one that begins with `~`, or a Windows path under WSL. Without one,
 * Documents or else the home folder.
 */
path?: string | null, 
/**
 * Also list names that begin with a dot.
 */
hidden?: boolean | null, };

export type BrowserAddress = { 
/**
 * `http://127.0.0.1:PORT/#code=CODE&city=ID`. The code works once.
 */
url: string, };

/**
 * What `POST /session` takes from a browser. It answers with a token.
 */
export type BrowserCode = { code: string, };

/**
 * What a city may use in a day. Null is no limit.
 */
export type Budget = { turns: number | null, tokens: number | null, 
/**
 * In US dollars.
 */
cost: number | null, 
/**
 * How many turns may cause each other with no word from the owner.
 */
depth: number, };

export type BudgetLevel = "fine" | "warning" | "spent";

export type BudgetStatus = { limits: Budget, today: Spend, 
/**
 * How much of the tightest limit is used, from 0. `city.resume` begins it again.
 */
used: number, level: BudgetLevel, };

export type BusError = { code: Code, 
/**
 * What happened, as a sentence.
 */
message: string, 
/**
 * What to do next, as a sentence.
 */
hint: string, 
/**
 * How the app says it, where that differs.
 */
owner?: OwnerWording, };

/**
 * News for a client that watches. One that falls behind is disconnected, and reads afresh.
 */
export type BusEvent = { "type": "citiesChanged" } | { "type": "cityChanged" } | { "type": "changed", topic: Topic, id: string | null, } | { "type": "committeeChanged", deliberationId: DeliberationId, } | { "type": "entry", agent: Slug, conversation: ConversationId, entry: Entry, } | { "type": "entryGrew", agent: Slug, conversation: ConversationId, id: number, revision: number, text: string, } | { "type": "finished", envelopeId: EnvelopeId, outcome: Outcome, } | { "type": "terminal", agent: Slug, revision: number, text: string, } | { "type": "envelope", envelope: Envelope, };

export type BusRequest = { 
/**
 * Chosen by the client, and unique. Sending it again repeats the reply, not the effect.
 */
id: string, command: string, 
/**
 * An id, name, slug or absolute path. The selected city unless given.
 */
city?: string | null, 
/**
 * The `external` agent for which the owner acts.
 */
as?: string | null, 
/**
 * Whether the city first does what `ledger.sync` does. If that fails, it goes on.
 */
sync?: boolean | null, input: JsonValue, };

export type CageKind = "bubblewrap" | "seatbelt" | "none";

export type CageNeed = { 
/**
 * It completes "A runtime must be able to …".
 */
need: string, 
/**
 * The rule of the cage that allows it.
 */
rule: string, 
/**
 * What the try said, if it failed.
 */
failure: string | null, };

/**
 * The cage that is in force.
 */
export type CageStatus = { kind: CageKind, 
/**
 * Why there is none.
 */
problem: BusError | null, 
/**
 * A command line that would mend that.
 */
fix: string | null, 
/**
 * Whether there is none, and the owner has agreed that agents work without it.
 */
agreed: boolean, };

export type Cancellation = { reason: Text, cancelledBy: Actor, cancelledAt: Time, };

/**
 * What an agent is said to be good at, and what it costs.
 */
export type CapabilityCard = { agent: Slug, name: string, 
/**
 * From 1 to 5.
 */
tags: { [key in Tag]: number }, 
/**
 * Who makes its model, as stated or else as its runtime and model show.
 */
vendor: string | null, availability: Availability, cost: CostClass, statedVendor: string | null, 
/**
 * What the owner or the ledger says, whatever the core can see.
 */
statedAvailability: Availability | null, 
/**
 * Why a tag has its rating.
 */
evidence: { [key in Tag]: string }, languages: Array<string>, 
/**
 * Quoted in each of its packets.
 */
standingInstructions: string, };

export type CasualNote = { from: Actor, to: Slug, text: Text, read: boolean, sentAt: Time, };

export type Catalogue = { domains: Array<Domain>, roles: Array<Role>, };

export type CellState = "blank" | "checked" | "not_found" | "corrected";

/**
 * An envelope at the end of too long a chain of turns. It waits for the owner.
 */
export type Chain = { envelopeId: EnvelopeId, agent: Slug, conversation: ConversationId, depth: number, };

/**
 * What one turn changed.
 */
export type Change = { id: ChangeId, agent: Slug, conversation: ConversationId, startedAt: Time, endedAt: Time, 
/**
 * The agent's own. A folder counts only when nothing inside it does, and a move counts once.
 */
files: number, 
/**
 * How many of them have been undone.
 */
undone: number, 
/**
 * How many of them were removed.
 */
removed: number, 
/**
 * How many of them are not surely the agent's work.
 */
unsure: number, 
/**
 * How many more files changed meanwhile, with no sign that the agent did it.
 */
others: number, 
/**
 * Whether this is the time after a turn, while a program of the agent's was still running.
 */
afterTurn: boolean, 
/**
 * The turns that ran in the same folder meanwhile.
 */
alongside: Array<Alongside>, 
/**
 * Whether the core ended during the turn, so that the files were compared only later.
 */
cutShort: boolean, 
/**
 * False if the turn added more files than can be recorded.
 */
complete: boolean, };

export type ChangeId = string;

export type ChangeKind = "added" | "changed" | "removed" | "moved";

/**
 * A field that is left out stays as it is.
 */
export type ChangeSettings = { maxAwake?: number | null, stalledAfterSeconds?: number | null, };

/**
 * Where a change stands in its conversation.
 */
export type ChangeTurn = { 
/**
 * None once the conversation is erased, and while it is sealed.
 */
entry: number | null, 
/**
 * The start of the message that set the turn going.
 */
asked: string | null, };

export type ChangedFile = { 
/**
 * Tells apart the rows of one path, which has several if others changed it in between.
 */
row: number, path: string, 
/**
 * Where it was before it was moved.
 */
from: string | null, kind: ChangeKind, item: ItemKind, by: Author, 
/**
 * A sentence on why it is not surely the agent's work.
 */
evidence: string | null, undo: UndoState, 
/**
 * Sentences on why it is not simply undone.
 */
note: string | null, };

export type ChangedFiles = { change: Change, 
/**
 * At most 500: what the agent removed, the rest of its work, and then that of others.
 */
files: Array<ChangedFile>, };

export type ChartKind = "column" | "bar" | "line" | "pie";

export type CheckHealth = { 
/**
 * Also run the runtimes that no agent of the city uses.
 */
allRuntimes?: boolean | null, };

export type CheckSkill = { src: string, };

export type CheckTask = { taskId?: TaskId | null, 
/**
 * The numbers of the criteria that are met.
 */
met: Array<number>, 
/**
 * The numbers of all the others.
 */
unmet: Array<number>, 
/**
 * What you saw yourself. Cite files as mount/path:line.
 */
evidence: NonEmpty, 
/**
 * From 1 (poor) to 5 (excellent).
 */
quality: number, whatWorked?: Note | null, whatBit?: Note | null, 
/**
 * What later tasks like it should do differently.
 */
lesson?: Note | null, };

export type CheckedCriterion = { criterion: Text, met: boolean, };

export type ChooseModels = { 
/**
 * It holds `scans` and `meanings`. Without one, City Hall's own folder is used again.
 */
folder?: string | null, };

export type Chronicle = { 
/**
 * Newest first.
 */
lines: Array<ChronicleLine>, 
/**
 * Whether there are older ones.
 */
more: boolean, };

export type ChronicleLine = { seq: number, at: Time, actor: Actor, 
/**
 * Such as `opened contract`.
 */
verb: string, matter: Matter | null, 
/**
 * The matter's name, for people.
 */
subject: string | null, note: string, 
/**
 * Whether it was read from the ledger's files, so that nothing vouches for it.
 */
imported: boolean, };

/**
 * A place in a file, a letter or a figure that a text cites, checked by the core.
 */
export type Citation = { 
/**
 * Exactly as the text spells it.
 */
reference: string, found: boolean, 
/**
 * The cited lines as they were then, or how a figure was worked out. Empty when not found.
 */
excerpt: string, 
/**
 * Why not, beginning "not found", "wrong" or "not checked". Empty when found.
 */
problem: string, 
/**
 * It could be neither found nor faulted.
 */
unchecked?: boolean, file?: CitedFile, figure?: Figure, };

/**
 * An amount in some arithmetic, and the found citation that holds it.
 */
export type CitedAmount = { written: string, 
/**
 * Empty if none does.
 */
reference: string, excerpt: string, file: CitedFile | null, };

/**
 * What a cited file is known by once it has been moved.
 */
export type CitedFile = { 
/**
 * In whose folders it was.
 */
agent: Slug, 
/**
 * `mount/path`
 */
path: string, 
/**
 * What follows the path in the citation, such as `:page 2`.
 */
place: string, 
/**
 * The first that was made of that place, if any.
 */
quotation: string, fingerprint: string, };

export type CitedQuery = { number: number, agent: Slug, input: QueryDocuments, };

/**
 * The checked texts of one step in a committee, task, motion or handoff.
 */
export type CitedStep = { by: Actor, texts: Array<string>, citations: Array<Citation>, };

export type City = { id: CityId, name: string, slug: Slug, owner: Slug, 
/**
 * `owner/slug`.
 */
address: string, path: string, domain: Slug, 
/**
 * `#rrggbb`, the accent of its screens.
 */
colour: string, 
/**
 * A throw-away city of scripted agents.
 */
demo: boolean, 
/**
 * False when `city.yml` has a later format, or the original tool is running the city.
 */
writable: boolean, 
/**
 * Whether it is marked "Nothing leaves this computer".
 */
private: boolean, };

export type CityActivity = { id: CityId, name: string, paused: boolean, 
/**
 * Whether a turn is running, or will begin with no word from the owner.
 */
working: boolean, };

/**
 * A folder, or a single file, that at least one agent was given.
 */
export type CityFolder = { name: Slug, target: string, isFile: boolean, missing: boolean, holders: Array<FolderHolder>, };

export type CityIcon = { 
/**
 * A square PNG, in base64.
 */
png: string, 
/**
 * Whether it is a picture that the owner picked, rather than the city's emblem.
 */
picture: boolean, };

export type CityId = string;

/**
 * What the map needs beside `city.status`.
 */
export type CityMap = { 
/**
 * The title of the city's first goal.
 */
goal: string | null, 
/**
 * In their own order, empty ones too. An agent is in at most one.
 */
districts: Array<District>, gates: Array<Gate>, 
/**
 * How many pieces of each agent's work passed verification. One with none is left out.
 */
verifiedWork: { [key in Slug]: number }, 
/**
 * What was set aside in `units.yml`, `parcels.yml` and `roads.json`.
 */
faults: Array<Fault>, };

export type CityName = { name: Text, };

export type CityRef = { id: CityId, address: string, name: string, };

/**
 * What a reset did or, in a dry run, would do.
 */
export type CityReset = { city: City, dryRun: boolean, 
/**
 * The names of the agents that go.
 */
agents: Array<string>, committees: number, 
/**
 * What the mounts point at, which stays as it is.
 */
untouched: Array<string>, backup: string, };

export type ClaimTask = { 
/**
 * Leave out for the task that you were given.
 */
taskId?: TaskId | null, plan?: Note | null, minutes?: number | null, };

export type ClientFrame = { "type": "hello", token: string, 
/**
 * For the owner's token: whose cities to serve, if not the core's default.
 */
owner?: string | null, 
/**
 * Whether to be sent events.
 */
watch: boolean, } | { "type": "request" } & BusRequest;

export type Close = { 
/**
 * Not needed in its conversation.
 */
deliberationId?: DeliberationId | null, 
/**
 * The result, in plain words for the owner.
 */
summary: Text, learnings: List, followups: List, };

export type CloseMotion = { motionId: MotionId, 
/**
 * Why it ends as it does.
 */
rationale: Text, };

export type Closure = { summary: Text, learnings: List, followups: List, 
/**
 * False when the owner accepted a decision that failed its check.
 */
verified: boolean, closedBy: Actor, closedAt: Time, 
/**
 * The verifier's, when the summary was written before the check.
 */
residualRisks?: Array<Text>, };

/**
 * What kind of thing went wrong. Programs match on this, never on the message.
 */
export type Code = "invalid_input" | "too_large" | "unknown_command" | "unauthenticated" | "forbidden" | "not_found" | "conflict" | "wrong_state" | "sealed" | "read_only" | "damaged" | "unread" | "runtime_missing" | "signed_out" | "too_old" | "rate_limited" | "context_full" | "overloaded" | "offline" | "no_credit" | "model_gone" | "account_refused" | "write_refused" | "cage_failed" | "no_keychain" | "runtime_failed" | "unavailable" | "io" | "internal";

/**
 * A tool that reads its instructions from a file at a repository's root.
 */
export type CodingTool = "claude" | "codex" | "gemini" | "aider";

export type ColumnKind = "words" | "amount" | "date" | "deadline";

export type CommitteeSpend = { deliberationId: DeliberationId, question: string, turns: number, 
/**
 * Input and output, without what was read from the provider's cache.
 */
tokens: number | null, cachedTokens: number | null, 
/**
 * In US dollars, as the runtimes price it. A subscription is not billed this.
 */
cost: number | null, 
/**
 * The turns that `tokens` leaves out, because their runtime reported none.
 */
turnsWithoutTokens: number, 
/**
 * The turns that `cost` leaves out.
 */
turnsWithoutCost: number, };

export type CompareDocument = { taskId: TaskId, path: string, 
/**
 * Which of that path's rows. Unless given, the agent's last.
 */
row?: number | null, };

export type Concern = { "type": "noCage" } | { "type": "cageLacks", need: CageNeed, } | { "type": "translocated" } | { "type": "noSecretStore", problem: BusError, } | { "type": "city", problem: BusError, } | { "type": "agent", slug: Slug, name: string, trouble: AgentTrouble, } | { "type": "unstampedCard", citizen: string, } | { "type": "file", fault: Fault, setback: SetbackKind | null, };

export type ConnectRoad = { 
/**
 * An invitation's text, or the name of another of the owner's cities.
 */
other: Text, 
/**
 * Accept a new key, or another city, at an address that is known.
 */
replace?: boolean | null, };

export type Constitution = { 
/**
 * Markdown.
 */
text: string, 
/**
 * Rises with each change.
 */
version: number, };

/**
 * What an agent is told of a task, and of all that bears on it.
 */
export type ContextPacket = { taskId: TaskId, text: string, lessons: Array<LessonId>, guardrails: Array<GuardrailId>, 
/**
 * How many lessons, guardrails and reservations did not fit.
 */
leftOut: number, };

export type ContinueCommittee = { deliberationId: DeliberationId, };

/**
 * One of an agent's conversations: `chat:NAME`, or a kind and an id, such as `task:ID`.
 */
export type ConversationId = string;

/**
 * One of the conversations in which the owner, or the chair, talks to an agent.
 */
export type ConversationSummary = { agent: Slug, id: ConversationId, 
/**
 * The name that the owner gave it, or else its first words. An empty one may have none.
 */
name: string | null, entries: number, updatedAt: Time, 
/**
 * Oldest first.
 */
queued: Array<QueuedMessage>, };

export type CopyAttachment = { 
/**
 * An absolute path.
 */
path: string, };

export type CoreFrame = { "type": "welcome" } & Welcome | { "type": "reply", id: string, result: JsonValue, } | { "type": "failure", id: string | null, error: BusError, } | { "type": "event", city: CityId, event: BusEvent, };

export type CoreStatus = { running: boolean, pid: number, version: string, owner: Slug, 
/**
 * Turns that are running, over all cities.
 */
turns: number, };

export type CorrectCell = { routineId: RoutineId, 
/**
 * `mount/path`.
 */
file: Text, column: Text, 
/**
 * Empty blanks the cell. Leave it out to go back to what the agent read.
 */
value?: Note | null, };

/**
 * What an agent costs beside the others, or the most that a task may cost.
 */
export type CostClass = "low" | "medium" | "high";

export type CreateCity = { name: Text, domain?: Slug | null, 
/**
 * The chair's role.
 */
role?: Slug | null, 
/**
 * The chair's runtime. Without one, the owner chairs.
 */
runtime?: Runtime | null, 
/**
 * What the city works towards, in a sentence. Every agent is told.
 */
goal?: Note | null, };

export type DaySpend = { 
/**
 * `YYYY-MM-DD`, in this computer's time zone.
 */
day: string, turns: number, 
/**
 * Input and output, without what was read from the provider's cache.
 */
tokens: number | null, cachedTokens: number | null, 
/**
 * In US dollars, as the runtimes price it. A subscription is not billed this.
 */
cost: number | null, 
/**
 * The turns that `tokens` leaves out, because their runtime reported none.
 */
turnsWithoutTokens: number, 
/**
 * The turns that `cost` leaves out.
 */
turnsWithoutCost: number, };

export type Decide = { 
/**
 * Not needed in its conversation.
 */
deliberationId?: DeliberationId | null, 
/**
 * What is decided, in one sentence.
 */
outcome: Text, rationale: Text, 
/**
 * The person or team that answers for the result. Leave it out for the city's owner.
 */
owner?: Text | null, 
/**
 * Only with authority `execute`: the slug of who carries it out. The default is `seat`.
 */
executor?: Text | null, 
/**
 * The slug of who checks it: never the executor, and best one whose evidence was not
 * decisive. The owner may give `owner`.
 */
verifier: Text, 
/**
 * The question that the verifier must answer with pass or fail.
 */
verificationQuestion: Text, selectedEvidence: NonEmpty, 
/**
 * Slugs of the members whose evidence decided it, or `seat`.
 */
decisiveContributors: NonEmpty, 
/**
 * Events that would make this worth deciding again.
 */
reopenIf: NonEmpty, rejectedOptions: List, 
/**
 * Who still disagrees, and why.
 */
dissent: List, 
/**
 * The result in plain words for the owner. A pass then closes the committee with them.
 */
closingWords?: Note | null, };

export type Decision = { id: DecisionId, outcome: Text, rationale: Text, 
/**
 * Who answers for the result.
 */
owner: Text, 
/**
 * Asked to do the work only if there is a `taskId`.
 */
executor: Slug, verifier: Slug, verificationQuestion: Text, selectedEvidence: NonEmpty, citations: Array<Citation>, decisiveContributors: Array<Slug>, rejectedOptions: List, dissent: List, reopenIf: NonEmpty, decidedBy: Actor, decidedAt: Time, 
/**
 * The verdict is the owner's to give. `verifier` is then `seat`, which is not asked.
 */
ownerVerifies?: boolean, 
/**
 * The summary with which a pass closes the committee.
 */
closingWords?: Text, 
/**
 * With authority `execute`, the task that it became.
 */
taskId?: TaskId | null, submission?: Submission | null, verification?: Verification | null, };

export type DecisionId = string;

export type Deliberation = { schema: string, id: DeliberationId, status: Status, createdAt: Time, updatedAt: Time, city: CityRef, parent: DeliberationId | null, 
/**
 * The parent's reopen condition that came true.
 */
reopenedBy: Text | null, openedBy: Actor, 
/**
 * The seat's conversation from which it was opened.
 */
origin: ConversationId | null, chair: Holder, brief: Brief, 
/**
 * Each participant's name.
 */
participantRepos: { [key in Slug]: string }, participantRoles: { [key in Slug]: Slug }, 
/**
 * The name of everyone who has had a part, executors and verifiers too.
 */
names: { [key in Slug]: string }, 
/**
 * Who has given a position.
 */
sealed: { [key in Slug]: Seal }, reveal: Reveal | null, 
/**
 * Empty until the reveal.
 */
positions: { [key in Slug]: Position }, synthesis: Synthesis | null, floor: Floor, 
/**
 * What each replan cleared, oldest first. Round N ended with decision N.
 */
earlierRounds: Array<Round>, decisions: Array<Decision>, closure: Closure | null, cancellation: Cancellation | null, 
/**
 * What it waits for. Empty only when it is over.
 */
waiting: Array<Duty>, 
/**
 * Missed deadlines, changes of chair and the like, oldest first.
 */
incidents: Array<Incident>, progress: Progress, };

export type DeliberationId = string;

export type DenyFloor = { 
/**
 * Not needed in its conversation.
 */
deliberationId?: DeliberationId | null, requestId: FloorId, reason: Text, };

/**
 * Whose manner of request a provider takes.
 */
export type Dialect = "openai" | "anthropic" | "gemini";

export type DiffFile = { changeId: ChangeId, path: string, 
/**
 * Which of that path's rows. Unless given, the agent's last.
 */
row?: number | null, };

export type DiffPassage = { 
/**
 * Such as `line 7`, `paragraph 12` or `Costs!B4`.
 */
place: string, before: string | null, after: string | null, };

export type DiscardBranch = { taskId: TaskId, name?: Slug | null, 
/**
 * The version that was reviewed. Any other is refused.
 */
version?: string | null, };

export type DismissRoutine = { routineId: RoutineId, 
/**
 * A register's dates that are coming up, instead of the last result.
 */
dates?: boolean | null, };

/**
 * A unit of `units.yml`, with the agents that `parcels.yml` puts in it.
 */
export type District = { id: string, name: string, 
/**
 * `#rrggbb`.
 */
colour: string, agents: Array<Slug>, };

export type DocumentEdit = { find?: string | null, replace?: string | null, insert?: string | null, comment?: string | null, deleteRow?: boolean | null, occurrence?: number | null, all?: boolean | null, field?: string | null, cell?: string | null, value?: JsonValue | null, formula?: string | null, append?: Array<Array<JsonValue>> | null, sheet?: string | null, addSheet?: string | null, };

export type DocumentHit = { path: string, place: string, excerpt: string, };

export type DocumentHits = { 
/**
 * The best first.
 */
hits: Array<DocumentHit>, 
/**
 * Whether the next `part` has more hits.
 */
more: boolean, 
/**
 * False while words, scans or meanings are still being indexed.
 */
complete: boolean, 
/**
 * What was not searched.
 */
notes: Array<string>, };

/**
 * One part of a list of files.
 */
export type DocumentList = { files: Array<ListedFile>, part: number, parts: number, 
/**
 * What the list does not show.
 */
notes: Array<string>, };

export type DocumentModels = { 
/**
 * Whether the words in scans and photos can be recognised.
 */
scans: boolean, 
/**
 * Whether a search heeds what passages mean, and not only their words.
 */
meanings: boolean, folder: string, source: ModelsSource, 
/**
 * About how much a download of what is missing takes.
 */
missingBytes: number, 
/**
 * Where it would come from.
 */
host: string, 
/**
 * Whether the owner has said not to be asked.
 */
declined: boolean, download: ModelsDownload | null, 
/**
 * Why the last download failed.
 */
problem: BusError | null, };

export type DocumentMove = { from: Text, to: Text, };

/**
 * As much of a document as fits a model's context.
 */
export type DocumentPart = { path: string, 
/**
 * Each passage begins with its place, in square brackets.
 */
text: string, part: number, parts: number, 
/**
 * What the text does not show, such as which pages are scans.
 */
notes: Array<string>, 
/**
 * Only if one was asked for. The MCP server gives it to the model as an image.
 */
picture?: DocumentPicture, };

export type DocumentPicture = { mime: string, base64: string, };

export type DocumentPreview = { path: string, 
/**
 * Where the file is on this computer.
 */
file: string, passages: Array<PreviewPassage>, notes: Array<string>, };

export type DocumentTotal = { path: string, turns: number, lastAt: Time, };

export type DocumentView = { path: string, 
/**
 * Where the file is on this computer.
 */
file: string, 
/**
 * The attachment, message or picture in it that is shown, from the outermost.
 */
within: Array<string>, 
/**
 * A long text or sheet has pages too, of a few hundred paragraphs or rows.
 */
page: number, pages: number, content: ViewContent, 
/**
 * What it holds, each of which can be added to `within`.
 */
members: Array<ViewMember>, notes: Array<string>, };

export type Domain = { id: Slug, name: string, summary: string, 
/**
 * The first is the chair's role, unless the owner picks another.
 */
roles: Array<Slug>, 
/**
 * The agents that a new city of this domain is offered.
 */
team: Array<Starter>, };

/**
 * A step that someone owes.
 */
export type Duty = { actor: Actor, step: Step, 
/**
 * The number of the event at which it arose.
 */
seq: number, since: Time, overdue: Lapse | null, };

export type EditDocument = { agent?: Text | null, path: Text, edits: Array<DocumentEdit>, saveAs?: Text | null, track?: boolean | null, };

/**
 * A field that is left out stays as it is.
 */
export type EditGuardrail = { guardrailId: GuardrailId, text?: Text | null, tags?: Array<Tag> | null, 
/**
 * To give one is to approve it. Empty for none.
 */
command?: Note | null, retired?: boolean | null, };

/**
 * A field that is left out stays as it is.
 */
export type EditLesson = { lessonId: LessonId, title?: Text | null, text?: Text | null, tags?: Array<Tag> | null, impact?: number | null, effects?: Array<RoutingEffect> | null, retired?: boolean | null, };

export type EditMemory = { memoryId: MemoryId, 
/**
 * Its new words.
 */
text?: Text | null, 
/**
 * The one agent that it is for.
 */
agent?: Text | null, 
/**
 * Make it the whole city's.
 */
everyone?: boolean | null, };

/**
 * A field that is left out stays as it is.
 */
export type EditTask = { taskId: TaskId, 
/**
 * Empty for none.
 */
deadline?: Note | null, dependsOn?: Array<TaskId> | null, costCeiling?: CostClass | null, };

export type EditedDocument = { path: string, 
/**
 * What was done, and what follows from it.
 */
notes: Array<string>, };

/**
 * `.runtime/core.json`, mode 0600: how the owner's clients reach the running core.
 */
export type Endpoint = { 
/**
 * `ws://127.0.0.1:PORT/bus`.
 */
url: string, 
/**
 * The owner's token.
 */
token: string, pid: number, version: string, };

export type Entry = { 
/**
 * Counts from 1 through a conversation, with no gap.
 */
id: number, 
/**
 * Rises with each change to this entry.
 */
revision: number, at: Time, body: EntryBody, };

export type EntryBody = { "type": "received", from: Actor, kind: EnvelopeKind, text: string, attachments?: Array<Attachment>, 
/**
 * Of another agent's question or answer, once they have been checked.
 */
citations?: Array<Citation>, } | { "type": "said", text: string, 
/**
 * Left out until they have been checked.
 */
citations?: Array<Citation>, } | { "type": "remembered", memoryId: MemoryId, } | { "type": "tool", kind: ToolKind, title: string, status: ToolStatus, } | { "type": "committee", deliberationId: DeliberationId, } | { "type": "changed", changeId: ChangeId, files: number, undone: number, } | { "type": "receipt" } & Receipt | { "type": "notice", text: string, } | { "type": "failed", error: BusError, };

export type Envelope = { id: EnvelopeId, kind: EnvelopeKind, from: Actor, to: Slug, conversation: ConversationId, deliberationId: DeliberationId | null, 
/**
 * What it is about, unless that is a committee or a question.
 */
matter: Matter | null, sentAt: Time, 
/**
 * What is wanted, in the words that a launched agent gets as its prompt.
 */
text: string, };

export type EnvelopeId = string;

export type EnvelopeKind = "question" | "answer" | "committee.assignment" | "committee.position_received" | "committee.positions_ready" | "committee.synthesis" | "committee.floor.requested" | "committee.floor.granted" | "committee.floor.denied" | "committee.floor.revoked" | "committee.floor.quiet" | "committee.reply.received" | "committee.reply.heard" | "task.assigned" | "committee.verification.assigned" | "committee.verification.passed" | "committee.verification.failed" | "committee.overdue" | "committee.closed" | "committee.cancelled" | "task.plan" | "task.review" | "task.check" | "task.news" | "letter" | "motion.speech" | "motion.vote" | "motion.news" | "handoff" | "handoff.news" | "note" | "amendment" | "amendment.news";

export type Export = { source: ExportSource, 
/**
 * An absolute path to write to. A file that is there is replaced only with `replace`.
 */
to?: string | null, replace?: boolean | null, };

export type ExportCity = { 
/**
 * A full path: of the file to make, or of the folder to make it in.
 */
to: string, 
/**
 * Only the team and its guidance, with no history.
 */
template?: boolean | null, 
/**
 * Replace a file that is there.
 */
overwrite?: boolean | null, };

export type ExportDocument = { agent: Text, conversation?: ConversationId | null, 
/**
 * The entry that ends it. Without one, the last answer.
 */
id?: number | null, };

export type ExportSource = { "type": "act", deliberationId: DeliberationId, } | { "type": "answer", agent: Text, conversation: ConversationId | null, id: number | null, };

export type ExportedCity = { path: string, template: boolean, 
/**
 * What could not go with it, each as a sentence.
 */
leftOut: Array<string>, };

export type ExportedDocument = { 
/**
 * A file name to suggest.
 */
name: string, 
/**
 * The file, unless it was written to `to`.
 */
base64: string | null, };

/**
 * A job that failed, and waits for the owner.
 */
export type FailedJob = { chore: WorkplaceJob, error: BusError, 
/**
 * A command that was not run, because the owner has not approved it on this computer.
 */
unapproved: string | null, };

/**
 * The body of an HTTP refusal, and what `--json` prints for a failure.
 */
export type Failure = { error: BusError, };

export type Fate = { "type": "merged", into: string, } | { "type": "kept" } | { "type": "discarded" } | { "type": "pushed", remote: string, 
/**
 * Its address.
 */
pullRequest: string | null, 
/**
 * Why the pull request that was asked for was not opened.
 */
problem: BusError | null, };

/**
 * A file that cannot be trusted or read. It is left as it is.
 */
export type Fault = { path: string, line: number | null, message: string, };

/**
 * A number that a text says it has worked out.
 */
export type Figure = { 
/**
 * The number as it is written.
 */
written: string, 
/**
 * The end of the reference: `[= 1,450 + 300]` or `[query 7]`.
 */
mark: string, 
/**
 * What the core makes it, as plain digits. Empty if it could not be worked out.
 */
value: string, amounts: Array<CitedAmount>, query: CitedQuery | null, };

export type FileDiff = { differences: Array<DiffPassage>, 
/**
 * How many more differences there are.
 */
more: number, 
/**
 * What the differences do not show.
 */
notes: Array<string>, };

export type FileLesson = { 
/**
 * What to do next time, and why.
 */
text: Text, title?: Text | null, tags?: Array<Tag> | null, taskId?: TaskId | null, impact?: number | null, 
/**
 * Only the owner may give these.
 */
effects: Array<RoutingEffect>, };

export type FileOrder = "name" | "newest";

export type FillCell = { column: Text, 
/**
 * Words, a date as 2027-01-31, or an amount as 1200.50 EUR.
 */
value: Note, 
/**
 * Such as `page 1` or `line 7`.
 */
place: Note, 
/**
 * The file's exact words there, with the value in them.
 */
quote: Note, };

export type FillRow = { 
/**
 * Needed only outside the register's own task.
 */
routineId?: RoutineId | null, 
/**
 * mount/path. Leave out to be told which are left.
 */
file?: Text | null, cells: Array<FillCell>, 
/**
 * Why this file should have no row.
 */
skip?: Text | null, };

export type FindTurn = { agent: Slug, conversation: ConversationId, changeId: ChangeId, };

export type FindingKind = "command" | "leave" | "adopted" | "unmounted";

export type FinishEnvelope = { envelopeId: EnvelopeId, 
/**
 * Your answer, if the envelope is a question.
 */
text?: Note | null, };

export type Floor = { requests: Array<FloorRequest>, active: ActiveFloor | null, replies: Array<FloorReply>, 
/**
 * Members who have yet to ask for the floor or pass.
 */
considering: Array<Slug>, };

export type FloorId = string;

export type FloorReply = { requestId: FloorId, actor: Slug, claim: Text, evidence: NonEmpty, citations: Array<Citation>, consequence: Text, repliedAt: Time, };

export type FloorRequest = { id: FloorId, actor: Slug, basis: Basis, reason: Text, evidence: List, citations: Array<Citation>, 
/**
 * The member's own position, when it says that it was misrepresented.
 */
position?: Position | null, status: FloorStatus, requestedAt: Time, decidedAt?: Time | null, decisionReason?: Text | null, };

export type FloorStatus = "pending" | "granted" | "used" | "denied" | "revoked";

/**
 * Counted without opening or downloading a file, and without what a repository ignores.
 */
export type FolderContents = { files: number, 
/**
 * The files that are prose, slides or tables.
 */
documents: number, 
/**
 * Files and folders that a cloud app has not brought to this computer.
 */
onlineOnly: number, 
/**
 * Files and folders that the system does not let City Hall open.
 */
denied: number, 
/**
 * False if it holds more than was counted.
 */
complete: boolean, };

export type FolderEntry = { name: string, isFolder: boolean, bytes: number | null, modified: Time | null, 
/**
 * Why it cannot be opened, as far as its folder tells.
 */
unread: string | null, 
/**
 * Empty unless they differ from its folder's.
 */
holders: Array<FolderHolder>, };

/**
 * An agent that can read or change something.
 */
export type FolderHolder = { agent: Slug, access: Access, 
/**
 * As that agent writes it.
 */
path: string, };

export type FolderListing = { path: string, 
/**
 * Where it is on this computer.
 */
file: string, holders: Array<FolderHolder>, 
/**
 * How many entries it has in all.
 */
total: number, 
/**
 * How many of them come before these.
 */
skip: number, entries: Array<FolderEntry>, };

/**
 * One folder, as a picker shows it.
 */
export type FolderView = { 
/**
 * The way to it, from the home folder or the top of its disk. The last is the folder.
 */
trail: Array<NamedPath>, folders: Array<NamedPath>, files: Array<NamedPath>, 
/**
 * False if it holds more than is listed.
 */
complete: boolean, 
/**
 * Home, Documents, Desktop, cloud folders and drives, as far as this computer has them.
 */
places: Array<NamedPath>, };

export type FollowCitation = { file: CitedFile, 
/**
 * What the place read. A file that has been edited is known by it.
 */
excerpt?: Text | null, };

/**
 * A citation as it would be written today.
 */
export type Followed = { agent: Slug, reference: string, moved: boolean, };

export type FoundDecision = { deliberationId: DeliberationId, question: Text, status: Status, updatedAt: Time, excerpt: Highlight, };

export type FoundFile = { path: string, 
/**
 * Where it is on this computer.
 */
file: string, isFolder: boolean, 
/**
 * Both are there if it was found by its content.
 */
place: string | null, excerpt: Highlight | null, };

export type FoundFiles = { 
/**
 * Those with the words in their names, and then the best by content. Each is there once.
 */
files: Array<FoundFile>, more: boolean, 
/**
 * False while some files' words are still being indexed.
 */
complete: boolean, 
/**
 * What was not searched.
 */
notes: Array<string>, };

export type FoundMessage = { 
/**
 * Whose conversation it is.
 */
agent: Slug, conversation: ConversationId, entry: number, from: Actor, at: Time, excerpt: Highlight, };

/**
 * The city at the far end of a road.
 */
export type Gate = { name: string, 
/**
 * `owner/city`.
 */
address: string, };

/**
 * Another address for a runtime's model, which the owner's own settings name.
 */
export type Gateway = { address: string, 
/**
 * The variables and files that say so.
 */
settings: Array<string>, 
/**
 * Whether they hold a key for it.
 */
hasKey: boolean, inUse: boolean, };

export type GetIcon = { 
/**
 * Its side in pixels, from 16 to 1024. 256 unless given.
 */
size?: number | null, };

export type GetPacket = { 
/**
 * Leave out for the task that you were given.
 */
taskId?: TaskId | null, maxBytes?: number | null, };

export type GetPatch = { taskId: TaskId, 
/**
 * The worktree. Leave out if the task has changed one only.
 */
name?: Slug | null, 
/**
 * Only this file or folder of the repository.
 */
path?: string | null, 
/**
 * As its changes were listed. Leave out for how it is now.
 */
work?: SavedWork | null, };

export type GetUsage = { 
/**
 * Today and the days before it: 30 unless given.
 */
days?: number | null, };

/**
 * Something from outside the cage that one agent may use.
 */
export type Grant = { "type": "variable", name: string, } | { "type": "folder", path: string, } | { "type": "socket", path: string, } | { "type": "server", name: Slug, command: string, } | { "type": "host", host: string, } | { "type": "local", address: string, } | { "type": "registries" };

export type GrantFloor = { 
/**
 * Not needed in its conversation.
 */
deliberationId?: DeliberationId | null, requestId: FloorId, };

export type GridRow = { number: number, 
/**
 * One for each column, up to the last that has text.
 */
cells: Array<string>, 
/**
 * Which of them are cited, from 0.
 */
cited: Array<number>, };

/**
 * A criterion that every task with one of its tags must meet.
 */
export type Guardrail = { id: GuardrailId, text: string, 
/**
 * With none, it reaches every task.
 */
tags: Array<Tag>, 
/**
 * The task that it came from.
 */
taskId: TaskId | null, 
/**
 * A command that must pass in the cage. The owner has approved exactly this one.
 */
command: string | null, 
/**
 * A command that waits for the owner, and is not run.
 */
proposedCommand: string | null, retired: boolean, filedBy: Actor, filedAt: Time, };

export type GuardrailId = string;

/**
 * How a guardrail's command went in one folder.
 */
export type GuardrailRun = { command: string, 
/**
 * The name of the mount, if it was run in one.
 */
mount: Slug | null, passed: boolean, 
/**
 * Completes "It …", as in `exited with code 1`.
 */
ending: string, 
/**
 * The end of what it printed.
 */
output: string, };

/**
 * One of the texts that a city's agents are told.
 */
export type Guide = { 
/**
 * Markdown, without the file's front matter.
 */
text: string, 
/**
 * Changes with `text`, and with nothing else in the file.
 */
version: string, 
/**
 * The text that City Hall ships, if it ships one.
 */
original: string | null, path: string, 
/**
 * Why it cannot be saved.
 */
locked: BusError | null, topic: GuideTopic, 
/**
 * Which domain or role.
 */
id: Slug | null, name: string, summary: string, 
/**
 * The agents that are told it.
 */
readers: Array<Slug>, };

/**
 * A guide in a list.
 */
export type GuideTitle = { topic: GuideTopic, 
/**
 * Which domain or role.
 */
id: Slug | null, name: string, summary: string, 
/**
 * The agents that are told it.
 */
readers: Array<Slug>, };

export type GuideTopic = "instructions" | "goal" | "domain" | "role";

export type HandedFile = { 
/**
 * As the sender reaches it.
 */
path: string, 
/**
 * The recipient's read-only copy, as `mount/path`.
 */
copy: string, bytes: number, };

export type Handoff = { id: HandoffId, from: Actor, to: Slug, topic: Text, found: Text, meaning: Text, action: Text, artifacts: Array<HandedFile>, priority: HandoffPriority, status: HandoffStatus, links: Array<WikiLink>, 
/**
 * The handoffs that link to it.
 */
backlinks: Array<HandoffId>, warnings: Array<string>, 
/**
 * The sender's task, which is blocked while this is open.
 */
blocks: TaskId | null, 
/**
 * When a blocking one has waited too long.
 */
dueAt: Time | null, 
/**
 * Whether it is past that, or woke its recipient and got no answer.
 */
overdue: boolean, 
/**
 * Whether a routine one has been read out to its recipient.
 */
read: boolean, 
/**
 * The open blocking handoffs that lead from its recipient back to its sender.
 */
deadlock: Array<HandoffId>, sentAt: Time, 
/**
 * The sender's conversation, to which the answer goes.
 */
origin: ConversationId | null, answeredBy: Actor | null, answeredAt: Time | null, reason: Text | null, 
/**
 * The task that it became.
 */
taskId: TaskId | null, };

export type HandoffAnswer = "accept" | "task" | "decline" | "withdraw";

export type HandoffId = string;

export type HandoffPriority = "routine" | "time-sensitive" | "blocking";

export type HandoffStatus = "open" | "accepted" | "tasked" | "declined" | "withdrawn";

export type HandoffSummary = { id: HandoffId, from: Actor, to: Slug, topic: Text, priority: HandoffPriority, status: HandoffStatus, needsOwner: boolean, warnings: Array<string>, taskId: TaskId | null, blocks: TaskId | null, sentAt: Time, 
/**
 * What it waits for, or how it ended, as a sentence.
 */
next: string, };

export type Health = { cage: CageStatus, 
/**
 * What runtimes need from the cage, each as it was found inside one.
 */
cageNeeds: Array<CageNeed>, secrets: SecretsStatus, models: DocumentModels, 
/**
 * Those that were checked.
 */
runtimes: Array<RuntimeStatus>, 
/**
 * Null if the owner has none, or it cannot be opened.
 */
city: City | null, 
/**
 * How many recorded events were checked.
 */
events: number, faults: Array<Concern>, 
/**
 * What the owner should know, though it holds up no agent of this city.
 */
warnings: Array<Concern>, };

/**
 * Whom a synthesis wakes.
 */
export type Hearing = "concerned" | "everyone";

/**
 * A match and what stands around it, as plain text on one line.
 */
export type Highlight = { before: string, found: string, after: string, };

/**
 * What must be out of the way before a task's next step.
 */
export type Hindrance = "dependency" | "failed_dependency" | "handoff" | "workplace" | "guardrails" | "hitch";

export type History = { 
/**
 * The last eight, newest first.
 */
decisions: Array<PastDecision>, 
/**
 * For each agent, the decisions to which it was decisive.
 */
contributions: { [key in Slug]: number }, };

/**
 * Who holds a committee's chair.
 */
export type Holder = "seat" | "owner";

export type HostTotal = { turns: number, lastAt: Time, 
/**
 * The grant for this host or address that the agent has now, to be revoked.
 */
grant: Grant | null, 
/**
 * As a grant spells it: `example.com`, `example.com:22` or `localhost:5432`.
 */
host: string, passage: Passage, 
/**
 * Bytes that left the cage for it.
 */
sent: number, };

/**
 * The relay that this computer runs.
 */
export type HostedRelay = { state: HostingState, problem: BusError | null, 
/**
 * Whether its server is on this computer, so that starting it downloads nothing.
 */
installed: boolean, 
/**
 * Whether other computers can reach it.
 */
network: boolean, 
/**
 * Each as `HOST:PORT`. There is none until it has been started once.
 */
addresses: Array<string>, 
/**
 * Who has a credential, besides the owner.
 */
people: Array<Slug>, 
/**
 * Whether it is the relay that the owner has joined.
 */
joined: boolean, };

export type HostingState = "off" | "downloading" | "starting" | "running" | "failed";

export type ImportCity = { 
/**
 * A full path.
 */
file: string, name?: Text | null, 
/**
 * Put a backup in the place of the city that it was taken from, and not beside it.
 */
replace?: boolean | null, 
/**
 * An answer for each of the preview's mounts.
 */
mounts: Array<MovedMount>, };

/**
 * What an exported file holds.
 */
export type ImportPreview = { 
/**
 * The name that it gets unless it is given another, or replaces a city.
 */
name: string, template: boolean, exportedAt: Time, 
/**
 * The agents' names.
 */
agents: Array<string>, mounts: Array<WantedMount>, 
/**
 * The city here of which it is a backup.
 */
clash: City | null, };

export type Inbox = { 
/**
 * City by city. In each, what holds up work comes first.
 */
needs: Array<Need>, 
/**
 * Every city that answered.
 */
cities: Array<CityActivity>, };

export type Incident = { at: Time, 
/**
 * A sentence, by the core.
 */
text: string, 
/**
 * The reason that was given, or the last words of an agent that made no call.
 */
detail: string, };

/**
 * How far the index of one mount has come.
 */
export type IndexProgress = { mount: Slug, files: number, 
/**
 * Files that are still to be indexed.
 */
waiting: number, 
/**
 * False while it is counting or indexing.
 */
ready: boolean, onlineOnly: number, unread: number, 
/**
 * The first of the files that are unread or online only.
 */
examples: Array<ListedFile>, 
/**
 * Why the mount, or some of it, is not indexed.
 */
problem: string | null, 
/**
 * Pages and pictures whose words are recognised.
 */
scans: IndexStage, 
/**
 * Files that are indexed by what they mean.
 */
meanings: IndexStage, };

/**
 * Work that follows the words, in the background, and needs a model.
 */
export type IndexStage = { done: number, left: number, 
/**
 * False if what is left will not be done: its model is missing, or `problem` says why.
 */
running: boolean, };

export type InitLedger = { 
/**
 * The absolute path of the folder that holds `_polis`, or will.
 */
folder: string, 
/**
 * The city that should keep it. Otherwise it is the one that does, or a new one.
 */
city?: Text | null, 
/**
 * The name of a new city. Otherwise it is the folder's.
 */
name?: Text | null, citizen?: NewCitizen | null, 
/**
 * Whose files get a pointer. Leave out for all.
 */
tools?: Array<CodingTool> | null, 
/**
 * False to write no skill file.
 */
skill?: boolean | null, 
/**
 * Also write the marked pointers afresh.
 */
repair?: boolean | null, dryRun?: boolean | null, };

export type InspectFolder = { 
/**
 * An absolute path, one that begins with `~`, or a Windows path under WSL.
 */
path: string, 
/**
 * Do not count what it holds.
 */
quick?: boolean | null, 
/**
 * The access that it would get.
 */
access?: Access | null, };

/**
 * A folder or file that may be mounted.
 */
export type Inspection = { 
/**
 * The real path, with no link in it.
 */
path: string, 
/**
 * The path for people: from the home folder, if it lies there.
 */
shown: string, kind: MountKind, 
/**
 * What a repository or worktree has checked out, if that is a branch.
 */
branch: string | null, whole: Breadth | null, 
/**
 * Why it may only be read.
 */
readOnly: BusError | null, 
/**
 * Null for a quick look, and for a whole home folder or disk.
 */
contents: FolderContents | null, 
/**
 * How far its changes could be undone. Null unless write access was asked about.
 */
protection: Protection | null, };

export type InstallStage = "downloading" | "unpacking" | "checking";

/**
 * An install that is under way.
 */
export type Installing = { runtime: Runtime, stage: InstallStage, receivedBytes: number, 
/**
 * It grows a little as a runtime's smaller packages follow its own.
 */
expectedBytes: number | null, };

/**
 * One invitation, written each way. It is public.
 */
export type InvitationText = { 
/**
 * JSON.
 */
file: string, line: string, 
/**
 * The line, after the steps that the other person must take.
 */
message: string, 
/**
 * Whether it has keys, without which only the owner's own cities can accept it.
 */
remote: boolean, };

export type InviteToRoad = { 
/**
 * An absolute path to write its file to, in place of any that is there.
 */
to?: string | null, };

export type ItemKind = "file" | "folder" | "link" | "history";

/**
 * A first job that suits what is in one of an agent's folders.
 */
export type JobOffer = { title: string, about: string, 
/**
 * `mount/path`.
 */
folder: string, 
/**
 * How many documents it concerns.
 */
files: number, job: OfferedJob, };

export type JoinRelay = { credential: Secret, 
/**
 * Keep it, and the private keys, in a file that only the owner can read.
 */
inFile?: boolean | null, 
/**
 * Accept a relay on another computer that has no TLS.
 */
noTls?: boolean | null, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type KeepBranch = { taskId: TaskId, name?: Slug | null, };

export type KeepMemory = { 
/**
 * A sentence, in their exact words.
 */
text: Text, 
/**
 * For all agents.
 */
everyone?: boolean | null, 
/**
 * The id of one that it corrects.
 */
replaces?: MemoryId | null, 
/**
 * For the owner: the one agent that it is for.
 */
agent?: Text | null, };

/**
 * The sort of work that an agent does. It grants no authority.
 */
export type Kind = "code" | "knowledge" | "coordinator";

/**
 * Why a step was not taken in time.
 */
export type Lapse = "deadline" | "no_call" | "failed" | "stopped" | "removed";

export type LeaveRelay = { 
/**
 * Delete the private keys too. Every remote road then needs a new invitation.
 */
keys?: boolean | null, };

export type LedgerFileChange = "create" | "change" | "remove" | "keep" | "skip";

export type LedgerFilePlan = { path: string, change: LedgerFileChange, note: string, };

export type LedgerPlace = { 
/**
 * An absolute path.
 */
folder: string, };

export type LedgerPlan = { 
/**
 * Null in a dry run that would make a city.
 */
city: City | null, root: string, 
/**
 * Whether there was a ledger already.
 */
adopted: boolean, 
/**
 * By their paths in the repository.
 */
files: Array<LedgerFilePlan>, };

export type LedgerReport = { text: string, };

export type LedgerStatus = { 
/**
 * The `_polis` folder. A city's own is made with its first task.
 */
root: string, 
/**
 * The folder that it is in, unless that is the city's.
 */
repository: string | null, citizens: Array<string>, open: number, settled: number, abandoned: number, lessons: number, guardrails: number, reservations: number, exploreRate: number, 
/**
 * The citizen with the best mean quality on each tag.
 */
leaders: { [key in Tag]: string }, 
/**
 * Files that cannot be read or written, and are left as they are.
 */
faults: Array<Fault>, 
/**
 * Citizens whose cards were edited after they were stamped.
 */
editedCards: Array<string>, 
/**
 * Citizens whose cards have no content hash.
 */
unstampedCards: Array<string>, };

/**
 * Something that was learnt, which every later task with one of its tags is told.
 */
export type Lesson = { id: LessonId, title: string, text: string, 
/**
 * With none, it reaches every task.
 */
tags: Array<Tag>, 
/**
 * The tasks that it came from.
 */
tasks: Array<TaskId>, 
/**
 * From 1 to 5. A packet that is full leaves out the lowest.
 */
impact: number, effects: Array<RoutingEffect>, retired: boolean, filedBy: Actor, filedAt: Time, };

export type LessonId = string;

export type Letter = { id: LetterId, 
/**
 * The first letter of its thread.
 */
thread: LetterId, replyTo: LetterId | null, 
/**
 * The id of the other city.
 */
road: string, from: string, to: string, incoming: boolean, author: LetterAuthor, text: Text, sentAt: Time, state: LetterState, hold: LetterHold | null, 
/**
 * Theirs, and the chair may read it: it was never held, or the owner passed it.
 */
cleared: boolean, 
/**
 * Whether the relay has taken it, while it is queued.
 */
posted: boolean, 
/**
 * What our chair said when it had read it.
 */
remark: string | null, };

export type LetterAuthor = "owner" | "seat";

/**
 * Why a letter did not go straight to the chair.
 */
export type LetterHold = "untrusted" | "hops" | "rate" | "private";

export type LetterId = string;

export type LetterState = "queued" | "delivered" | "withdrawn" | "held" | "passed" | "read" | "dismissed" | "answered";

/**
 * A list of texts with no repeats. One text on its own is read as a list of one.
 */
export type List = Array<Text>;

export type ListAgents = { 
/**
 * The owner's card, for callers that name it. It must be this city's.
 */
card?: string | null, };

export type ListAmendments = { 
/**
 * Only the one with this id.
 */
id?: Text | null, 
/**
 * How many to pass over, and the most to give after them.
 */
skip?: number | null, limit?: number | null, };

export type ListChanges = { 
/**
 * Only this agent's.
 */
agent?: Text | null, 
/**
 * Only those made in this conversation.
 */
conversation?: ConversationId | null, 
/**
 * Only those that ended after this.
 */
since?: Time | null, 
/**
 * How many to pass over, and the most to give after them.
 */
skip?: number | null, limit?: number | null, };

export type ListCitations = { 
/**
 * committee:ID, task:ID, motion:ID, handoff:ID, or handoff:notes for the casual notes.
 */
about: ConversationId, };

export type ListCities = { 
/**
 * List the archived cities instead.
 */
archived?: boolean | null, 
/**
 * Also list demo cities.
 */
demos?: boolean | null, };

export type ListCommittees = { 
/**
 * Only those with this status.
 */
status?: Status | null, 
/**
 * Only those that are open, or only those that are over.
 */
open?: boolean | null, 
/**
 * Only these.
 */
ids?: Array<DeliberationId> | null, 
/**
 * Only those that have moved after this.
 */
since?: Time | null, 
/**
 * How many to pass over. An agent is given 50 at a time.
 */
skip?: number | null, 
/**
 * The most to give.
 */
limit?: number | null, };

export type ListDocuments = { agent?: Text | null, path?: Text | null, part?: number | null, };

export type ListFolder = { path: string, order?: FileOrder | null, skip?: number | null, 
/**
 * All of them unless given.
 */
limit?: number | null, };

export type ListHandoffs = { status?: HandoffStatus | null, 
/**
 * Only those that link to this id or note.
 */
linking?: Text | null, 
/**
 * Only those that are open, or only those that are over.
 */
open?: boolean | null, 
/**
 * How many to pass over. An agent is given 50 at a time.
 */
skip?: number | null, 
/**
 * The most to give.
 */
limit?: number | null, };

/**
 * For guardrails too.
 */
export type ListLessons = { 
/**
 * Only the one with this id.
 */
id?: Text | null, 
/**
 * Only those that have all of these words, in their title, text or tags.
 */
words?: Note | null, 
/**
 * Only those that are retired, or only the others.
 */
retired?: boolean | null, 
/**
 * How many to pass over, and the most to give after them.
 */
skip?: number | null, limit?: number | null, };

export type ListLetters = { 
/**
 * Only on the road to this owner/city.
 */
address?: Text | null, incoming?: boolean | null, 
/**
 * Only those before this one.
 */
before?: LetterId | null, 
/**
 * 20 unless given. Fewer come when they are long.
 */
limit?: number | null, };

export type ListMotions = { status?: MotionStatus | null, 
/**
 * Only those that are open, or only those that are over.
 */
open?: boolean | null, 
/**
 * How many to pass over, and the most to give after them.
 */
skip?: number | null, limit?: number | null, };

export type ListNotes = { 
/**
 * How many to pass over. An agent is given 50 at a time.
 */
skip?: number | null, 
/**
 * The most to give.
 */
limit?: number | null, };

export type ListSkills = { 
/**
 * Every agent unless given.
 */
agent?: Text | null, };

export type ListTasks = { state?: TaskState | null, 
/**
 * The most to give of those that are over.
 */
finished?: number | null, 
/**
 * Only those that carry out this motion.
 */
motion?: MotionId | null, 
/**
 * How many to pass over, and the most to give after them.
 */
skip?: number | null, limit?: number | null, };

export type ListUnread = { path: string, 
/**
 * All of them unless given.
 */
limit?: number | null, 
/**
 * Names of files in the folder itself.
 */
among?: Array<string> | null, 
/**
 * Wait, for up to 40 seconds, until every file has been tried.
 */
wait?: boolean | null, };

export type ListedFile = { path: string, bytes?: number, modified?: Time, 
/**
 * Why its text cannot be read, where that is known.
 */
unread?: string, };

/**
 * A program that runs models on this computer.
 */
export type LocalServer = "ollama" | "lm-studio" | "llama-cpp";

export type LogEnd = { path: string, 
/**
 * Oldest first.
 */
lines: Array<string>, };

export type MakeReport = { format?: ReportFormat | null, 
/**
 * Replace every name and text with a number.
 */
redact?: boolean | null, 
/**
 * The absolute path of a file to save it in. Only the owner may give one.
 */
to?: string | null, };

export type Matter = { "type": "task", "id": TaskId } | { "type": "worktree", "id": TaskId } | { "type": "card", "id": Slug } | { "type": "lesson", "id": LessonId } | { "type": "guardrail", "id": GuardrailId } | { "type": "ledger" } | { "type": "road", "id": string } | { "type": "letter", "id": LetterId } | { "type": "motion", "id": MotionId } | { "type": "handoff", "id": HandoffId } | { "type": "notes" } | { "type": "amendment", "id": AmendmentId } | { "type": "routine", "id": RoutineId } | { "type": "register", "id": RoutineId } | { "type": "memory" } | { "type": "adoption" } | { "type": "cage" } | { "type": "records" } | { "type": "mounts", "id": Slug };

export type MemoryId = string;

export type MemoryItem = { id: MemoryId, text: string, 
/**
 * The one agent that it is for. With none, it is for the whole city.
 */
agent: Slug | null, 
/**
 * It reaches nobody until the owner has accepted it.
 */
waiting: boolean, 
/**
 * The owner, or the agent that kept it or wants to.
 */
by: Actor, 
/**
 * That agent's conversation, and the entry which shows it there.
 */
conversation: ConversationId | null, entry: number | null, at: Time, editedAt: Time | null, 
/**
 * The memory that it corrects.
 */
replaces: MemoryId | null, 
/**
 * What that one says. It is filled in only on the bus.
 */
corrects: string | null, };

/**
 * It does not repeat the words, because replies are stored.
 */
export type MemoryKept = { id: MemoryId, waiting: boolean, next: string, };

export type MergeBranch = { taskId: TaskId, name?: Slug | null, into?: Text | null, 
/**
 * Rename each uncommitted file of the owner's that is in the way, and keep it beside the new one.
 */
setAside?: boolean | null, 
/**
 * The version that was reviewed. Any other is refused.
 */
version?: string | null, };

export type MigrateLedger = { step: MigrationStep, };

export type MigrationStep = "plan" | "apply" | "rollback";

export type Model = { id: string, name: string, 
/**
 * Whether the runtime uses it when none is chosen.
 */
default: boolean, 
/**
 * The levels of effort that it takes, if any.
 */
efforts: Array<string>, };

export type ModelTrial = { callsTools: boolean, 
/**
 * How many tokens its server lets it keep in mind, if that says.
 */
context: number | null, 
/**
 * Why it is too weak for an agent, and what to do.
 */
weakness: BusError | null, };

export type ModelsDownload = { receivedBytes: number, expectedBytes: number, };

/**
 * Why the models are looked for in their folder.
 */
export type ModelsSource = "own" | "chosen" | "variable";

export type Motion = { id: MotionId, status: MotionStatus, question: Text, context: Text | null, 
/**
 * In the order in which they speak.
 */
participants: Array<MotionRole>, rounds: number, 
/**
 * The round that it is in, or in which the argument ended.
 */
round: number, maxSpeeches: number, deadlineSeconds: number, speeches: Array<MotionSpeech>, silences: Array<MotionSilence>, 
/**
 * Whether the rounds are over, and the vote has been called.
 */
voting: boolean, 
/**
 * Each role's latest.
 */
votes: Array<MotionVote>, tally: MotionTally, 
/**
 * The roles that have yet to speak in this round, in order, or that have yet to vote.
 */
waiting: Array<Slug>, waitingSince: Time, raisedBy: Actor, raisedAt: Time, 
/**
 * The raiser's conversation, to which the result goes.
 */
origin: ConversationId | null, rationale: Text | null, closedBy: Actor | null, closedAt: Time | null, };

export type MotionDefaults = { 
/**
 * Who takes part in a motion that names nobody.
 */
roles: List, maxSpeeches: number, };

export type MotionId = string;

export type MotionRole = { role: Slug, name: string, 
/**
 * Whether the role is the agent of that slug, for whom nobody else speaks.
 */
isAgent: boolean, 
/**
 * Who speaks and votes for it. One that is not an agent has nobody until it is taken.
 */
voice: Actor | null, };

/**
 * A turn that passed with nothing said.
 */
export type MotionSilence = { role: Slug, 
/**
 * None is the vote.
 */
round: number | null, why: Lapse, at: Time, };

export type MotionSpeech = { role: Slug, by: Actor, round: number, stance: SpeechStance, text: Text, at: Time, };

export type MotionStatus = "open" | "adopted" | "rejected";

export type MotionSummary = { id: MotionId, status: MotionStatus, question: Text, round: number, rounds: number, tally: MotionTally, raisedAt: Time, 
/**
 * What it waits for, or how it ended, as a sentence.
 */
next: string, };

export type MotionTally = { for: number, against: number, abstain: number, };

export type MotionVote = { role: Slug, by: Actor, vote: Ballot, reason: Text, at: Time, };

export type Mount = { name: Slug, 
/**
 * The real path, with no link in it.
 */
target: string, access: Access, kind: MountKind, missing: boolean, };

export type MountKind = "repository" | "worktree" | "folder" | "file";

/**
 * The reply to every verb.
 */
export type Moved = { deliberationId: DeliberationId, status: Status, 
/**
 * The floor request that the verb made.
 */
requestId?: FloorId | null, 
/**
 * What the caller should do now.
 */
next: string, };

export type MovedMount = { 
/**
 * As the preview spells it.
 */
was: string, 
/**
 * Without one, the mount is left out.
 */
now?: string | null, };

export type NamedPath = { name: string, path: string, };

/**
 * One thing that waits for the owner.
 */
export type Need = { 
/**
 * The same for as long as it waits.
 */
id: string, 
/**
 * Null for a city that is too damaged to say which it is.
 */
city: CityId | null, cityName: string, 
/**
 * One line, by the core. It holds nothing that an agent wrote.
 */
title: string, 
/**
 * One more line, which may quote an agent. Nothing in it is sealed.
 */
detail: string, about: NeedSubject, };

export type NeedSubject = { "type": "permission", permission: Permission, } | { "type": "chain", chain: Chain, } | { "type": "committee", committee: Summary, } | { "type": "matter", matter: Matter, } | { "type": "budget" } | { "type": "stall", agent: Slug, } | { "type": "failure", agent: Slug, error: BusError, } | { "type": "fault", fault: Fault, } | { "type": "unreachable", error: BusError, };

/**
 * An agent that registers itself, and becomes an `external` one.
 */
export type NewCitizen = { id: Slug, vendor?: Text | null, model?: Text | null, tool?: Text | null, role?: Text | null, languages: List, };

export type NewMount = { 
/**
 * An absolute path, or one that begins with `~`.
 */
src: string, name?: Text | null, access?: Access | null, };

export type NewSheet = { name: Text, rows: Array<Array<JsonValue>>, 
/**
 * Excel's, by column.
 */
formats?: Array<string> | null, chart?: ChartKind | null, chartColumns?: Array<string> | null, };

/**
 * A [`List`] with at least one item.
 */
export type NonEmpty = List;

/**
 * Trimmed text of at most [`MAX_TEXT_CHARS`] characters. It may be empty.
 */
export type Note = string;

/**
 * The input or reply of a command that has none.
 */
export type Nothing = Record<symbol, never>;

export type OfferedJob = { "type": "routine", plan: RoutinePlan, } | { "type": "question", text: string, };

export type Open = { 
/**
 * The one question to decide.
 */
question: Text, 
/**
 * What a good result achieves.
 */
desiredOutcome: Text, 
/**
 * Checks that will show it was achieved.
 */
definitionOfDone: NonEmpty, 
/**
 * Slugs of the agents whose evidence could change the decision.
 */
participants: NonEmpty, 
/**
 * The answers to choose among, if they are known. Each member names one.
 */
options?: List | null, 
/**
 * Facts that members need. Leave your own view out.
 */
context: Note, constraints: List, 
/**
 * `execute` has an agent carry the decision out. The default is `recommend`.
 */
authority?: Authority | null, 
/**
 * Replies that each member may speak, 0 to 5. The default is 2.
 */
maxRebuttals?: number | null, 
/**
 * Seconds for each step, from the start of its turn. The default is 900.
 */
deadlineSeconds?: number | null, 
/**
 * An earlier committee that this one follows from.
 */
parent?: DeliberationId | null, 
/**
 * `everyone` wakes all members to answer the synthesis. Only if the owner asks.
 */
floor?: Hearing | null, 
/**
 * For the owner, who gives `owner` to chair it from the start.
 */
chair?: Holder | null, };

export type OpenBrowser = { city?: CityId | null, };

export type OpenDocument = { 
/**
 * Unless given, all of the city's folders are meant.
 */
agent?: Text | null, 
/**
 * A citation or a path.
 */
reference: Text, 
/**
 * Open a copy of this attachment instead, named as `files.view` names it.
 */
within?: Array<string> | null, 
/**
 * Show the folder that holds it instead.
 */
folder?: boolean | null, };

export type OpenTask = { title: Text, 
/**
 * All that the agent needs to know.
 */
goal?: Note | null, 
/**
 * What must be true when it is done. Each is checked.
 */
done: List, 
/**
 * The sorts of work that it is, by which it is routed.
 */
tags: Array<Tag>, 
/**
 * With `high`, another agent reviews the plan first.
 */
stakes?: Stakes | null, 
/**
 * Local time, such as 2027-01-31 or 2027-01-31 17:00.
 */
deadline?: Text | null, costCeiling?: CostClass | null, 
/**
 * Tasks that must pass first.
 */
dependsOn: Array<TaskId>, 
/**
 * The adopted motion that it carries out.
 */
motion?: MotionId | null, 
/**
 * The mounts that its agent must have.
 */
mounts: Array<Slug>, 
/**
 * The branch or commit that its worktrees start from.
 */
base?: Text | null, 
/**
 * Leave out to let the router choose.
 */
agent?: Text | null, 
/**
 * An agent, or `owner`.
 */
checker?: Text | null, 
/**
 * Give it to nobody for now.
 */
hold?: boolean | null, };

/**
 * How far an envelope has come.
 */
export type Outcome = { "state": "queued" } | { "state": "running" } | { "state": "done", text: string, } | { "state": "stopped" } | { "state": "failed", error: BusError, };

/**
 * All that the Hall shows of a city at a glance.
 */
export type Overview = { city: City, seat: AgentStatus, agents: Array<AgentStatus>, removed: Array<RemovedAgent>, 
/**
 * Committees that are neither closed nor cancelled, newest first.
 */
committees: Array<Summary>, permissions: Array<Permission>, faults: Array<Fault>, 
/**
 * Those of the faults that can be accepted.
 */
setbacks: Array<Setback>, paused: Pause | null, budget: BudgetStatus, chains: Array<Chain>, pending: Array<Pending>, 
/**
 * Null only while the cage is first being tried.
 */
cage: CageStatus | null, };

/**
 * An error for someone with no terminal. A part that is absent is the error's own.
 */
export type OwnerWording = { 
/**
 * The input's field at fault, which `message` calls "it".
 */
field?: string, message?: string, hint?: string, };

/**
 * What the gate did with the connections to a host.
 */
export type Passage = "provider" | "reached" | "refused" | "telemetry";

export type PastDecision = { deliberationId: DeliberationId, question: Text, outcome: Text, result: Verdict | null, decisiveContributors: Array<Slug>, reopenIf: NonEmpty, decidedAt: Time, };

export type Patch = { 
/**
 * As `git diff` prints it.
 */
text: string, 
/**
 * Whether it was too long to be given whole.
 */
cut: boolean, };

/**
 * Why no turn starts in a city.
 */
export type Pause = "owner" | "budget" | "settings";

export type PauseRoutine = { routineId: RoutineId, paused: boolean, };

/**
 * A matter that waits for the owner.
 */
export type Pending = { matter: Matter, 
/**
 * Unique in the city, and the same for as long as the matter waits for the same thing.
 */
key: string, 
/**
 * One line, by the core. It holds nothing that an agent or another city wrote.
 */
title: string, 
/**
 * One more line, which may quote them.
 */
detail: string, };

/**
 * An agent waits for the owner's permission to do something.
 */
export type Permission = { id: PermissionId, agent: Slug, conversation: ConversationId, kind: ToolKind, 
/**
 * The command, path or address concerned.
 */
title: string, 
/**
 * The rest of what the runtime said, such as the text to be written.
 */
detail: string, 
/**
 * What "Always allow" would allow from now on, where it is offered.
 */
allowance: Allowance | null, 
/**
 * The host, if it is the cage's gate that asks. "Always" then grants that host.
 */
host: string | null, askedAt: Time, };

export type PermissionId = string;

export type PickRuntime = { runtime: Runtime, 
/**
 * Its program. Without one, it is searched for again.
 */
path?: string | null, };

/**
 * A city that was restored or imported.
 */
export type PlacedCity = { 
/**
 * Where the city that it replaced was put.
 */
backup: string | null, 
/**
 * It starts paused, so that work left unfinished in it does not begin unasked.
 */
paused: boolean, id: CityId, name: string, slug: Slug, owner: Slug, 
/**
 * `owner/slug`.
 */
address: string, path: string, domain: Slug, 
/**
 * `#rrggbb`, the accent of its screens.
 */
colour: string, 
/**
 * A throw-away city of scripted agents.
 */
demo: boolean, 
/**
 * False when `city.yml` has a later format, or the original tool is running the city.
 */
writable: boolean, 
/**
 * Whether it is marked "Nothing leaves this computer".
 */
private: boolean, };

export type Position = { stance: Stance, 
/**
 * The brief's option that the member advises.
 */
option?: Text, recommendation: Note, 
/**
 * Why the member abstained.
 */
reason: Note, evidence: List, onlyICanSee: List, citations: Array<Citation>, expectedImpact: Note, visibleWhen: Note, withdrawIf: Note, risks: List, unknowns: List, submittedAt: Time, };

export type Presence = "asleep" | "queued" | "working" | "stalled" | "limited" | "paused" | "needs_you" | "trouble" | "external";

export type PreviewDocument = { 
/**
 * Unless given, all of the city's folders are meant.
 */
agent?: Text | null, 
/**
 * A citation, or a path alone for the start of the file.
 */
reference: Text, };

export type PreviewImport = { 
/**
 * A full path.
 */
file: string, };

export type PreviewPassage = { place: string, text: string, 
/**
 * False for what only stands around the cited place.
 */
cited: boolean, };

export type Progress = { revision: number, failedVerifications: number, 
/**
 * How often the seat has asked again or named someone else.
 */
retries: number, };

export type ProposeAmendment = { title: Text, reason: Text, 
/**
 * `-` before each line to remove, `+` before each to add. Only `+` lines: added at the end.
 */
diff: string, finding?: string | null, };

export type ProposeRoutine = { kind: RoutineKind, 
/**
 * The question, the task's title, or the register's name.
 */
text: Text, 
/**
 * `hour`, `day`, `weekday`, `monday, thursday`, a day of the month, or `file` for arrivals.
 */
every: Text, 
/**
 * Such as `09:00`.
 */
at?: Text | null, 
/**
 * For `file`: mount/path.
 */
folder?: Text | null, 
/**
 * Who is asked, or has the folder, or a committee's members.
 */
agents: List, 
/**
 * What must be true when the task or committee is done.
 */
done: List, 
/**
 * A register has a row for each file, with these.
 */
columns: Array<RegisterColumn>, };

/**
 * How far a checkpoint would cover a write mount.
 */
export type Protection = { mount: Slug, 
/**
 * False if none of it is.
 */
protected: boolean, 
/**
 * Sentences on what could not be brought back, and why.
 */
notes: Array<string>, 
/**
 * Whether the owner has agreed that agents may change that too. Until then they cannot.
 */
agreed: boolean, };

export type Provider = { id: Slug, name: string, 
/**
 * The only address to which its key goes.
 */
address: string, dialect: Dialect, 
/**
 * What answers there, if that runs its models on this computer.
 */
server: LocalServer | null, hasKey: boolean, 
/**
 * The runtimes that can use it, the best first.
 */
runtimes: Array<Runtime>, models: Array<ProviderModel>, 
/**
 * Why its models could not be listed just now.
 */
problem: BusError | null, };

export type ProviderModel = { id: string, 
/**
 * Whether it runs on this computer. One that Ollama passes on to its cloud does not.
 */
local: boolean, 
/**
 * What trying it showed.
 */
trial: ModelTrial | null, };

export type PushBranch = { taskId: TaskId, name?: Slug | null, remote?: Text | null, 
/**
 * True unless given.
 */
pullRequest?: boolean | null, 
/**
 * The version that was reviewed. Any other is refused.
 */
version?: string | null, };

export type QueryAnswer = { columns: Array<string>, rows: Array<Array<JsonValue>>, 
/**
 * Whether the result has more rows than these.
 */
more?: boolean, 
/**
 * What could not be typed, was left out or was assumed, in the columns that were read.
 */
notes?: Array<string>, 
/**
 * For an agent: how to cite a figure from this result.
 */
cite?: string, };

export type QueryDocuments = { agent?: Text | null, path: Text, 
/**
 * Leave it out to see the tables.
 */
sql?: Text | null, 
/**
 * More files.
 */
with?: List | null, dayFirst?: boolean | null, decimalComma?: boolean | null, };

/**
 * A message that the owner sent while the agent was busy. It becomes an entry when its turn
 * begins, and can be taken back until then.
 */
export type QueuedMessage = { envelopeId: EnvelopeId, text: string, attachments: Array<Attachment>, };

export type QuotationBoxes = { 
/**
 * The corners of each, as shares of the page's width and height from its top left.
 */
boxes: Array<[[number, number], [number, number], [number, number], [number, number]]>, 
/**
 * Why there is none, unless the words are simply not on this page.
 */
problem: string | null, };

export type RaiseMotion = { 
/**
 * A proposal that can be voted for or against.
 */
question: Text, 
/**
 * Who argues it, in order: agents, or roles that you voice. The city's unless given.
 */
roles?: List | null, 
/**
 * How often each speaks: 2 unless given.
 */
rounds?: number | null, context?: Text | null, 
/**
 * The longest that the transcript may grow.
 */
maxSpeeches?: number | null, 
/**
 * The time for each speech or vote.
 */
deadlineSeconds?: number | null, };

export type ReadChronicle = { 
/**
 * Only what this agent, `owner` or `core` did.
 */
actor?: Slug | null, 
/**
 * Only lines that hold all these words.
 */
words?: Note | null, limit?: number | null, };

export type ReadConversation = { agent: Text, 
/**
 * `chat:main` unless given.
 */
conversation?: ConversationId | null, 
/**
 * Only entries before this one.
 */
before?: number | null, 
/**
 * At most this many, counted from the end: 200 unless given.
 */
limit?: number | null, };

export type ReadDocument = { agent?: Text | null, 
/**
 * mount/path
 */
path: Text, part?: number | null, 
/**
 * Such as `page 3`.
 */
place?: Text | null, formulas?: boolean | null, 
/**
 * See the page or photo.
 */
picture?: boolean | null, };

export type ReadSignIn = { runtime: Runtime, 
/**
 * The last revision that was read. The reply waits for a later one, or for the end.
 */
after?: number | null, };

export type Readiness = "missing" | "unchecked" | "too_old" | "signed_out" | "broken" | "ready";

export type Reassign = { 
/**
 * Not needed in its conversation.
 */
deliberationId?: DeliberationId | null, 
/**
 * The slug of the new verifier. The owner may give `owner`.
 */
verifier?: Text | null, 
/**
 * The slug of the new executor, while the work is not yet submitted.
 */
executor?: Text | null, reason: Text, };

/**
 * Of one turn.
 */
export type Receipt = { 
/**
 * Each as `mount/path`. One of which a search showed a passage counts too.
 */
documents: Array<string>, hosts: Array<Visit>, 
/**
 * Whether there were more than can be named.
 */
cutShort: boolean, 
/**
 * Whether its city was private, so that nothing left this computer.
 */
private: boolean, };

/**
 * An agent's receipts summed up, but for those that are sealed. The latest comes first.
 */
export type Receipts = { documents: Array<DocumentTotal>, hosts: Array<HostTotal>, };

/**
 * An amendment that the record of tasks suggests.
 */
export type Reflection = { finding: string, 
/**
 * `chronic-misroute`, `recurring-low-quality` or `stakes-miscalibration`.
 */
kind: string, title: string, reason: string, diff: string, evidence: Array<TaskId>, };

export type Register = { routine: Routine, 
/**
 * By their files' names.
 */
rows: Array<RegisterRow>, 
/**
 * The files that were not read as they are now, and will not be by themselves.
 */
unread: Array<RegisterUnread>, 
/**
 * How many files are being read, or wait to be.
 */
waiting: number, 
/**
 * The task in which some are being read.
 */
taskId: TaskId | null, 
/**
 * True until its folder has first been looked through.
 */
looking: boolean, 
/**
 * One for each column of amounts.
 */
totals: Array<RegisterTotal>, };

/**
 * These are stored.
 */
export type RegisterCell = { state: CellState, 
/**
 * Words, a date such as `2027-01-31`, or an amount such as `-1200.50`.
 */
value: string, 
/**
 * An amount's, such as `EUR`, or a sign that several share, such as `$`.
 */
currency: string, 
/**
 * Where in the file the quotation is, such as `page 2`.
 */
place: string, quotation: string, 
/**
 * Why it was not found, or why a correction is in doubt.
 */
problem: string, 
/**
 * What the agent read, if the owner has corrected that.
 */
read: string, 
/**
 * Whether it is a date that is coming up, or a deadline that has just passed.
 */
soon: boolean, };

export type RegisterColumn = { name: Text, holds: ColumnKind, };

export type RegisterRow = { 
/**
 * `mount/path`.
 */
file: string, 
/**
 * One for each column.
 */
cells: Array<RegisterCell>, 
/**
 * Another file with the very same content, which is the one that is counted.
 */
copyOf: string | null, };

export type RegisterSum = { amount: string, 
/**
 * Empty for the amounts whose files name none.
 */
currency: string, rows: number, };

export type RegisterTotal = { column: string, 
/**
 * One for each currency.
 */
sums: Array<RegisterSum>, 
/**
 * Such as "2 amounts that were not found".
 */
leftOut: Array<string>, };

export type RegisterUnread = { file: string, 
/**
 * A clause, such as "it is locked with a password".
 */
why: string, };

export type RelayStatus = { joined: boolean, 
/**
 * The owner's name on the relay.
 */
mailbox: Slug | null, servers: Array<string>, 
/**
 * Whether it is on another computer, and reached without TLS.
 */
exposed: boolean, 
/**
 * Where the credential and the private keys are. The keys outlast the credential.
 */
store: SecretStore | null, 
/**
 * There is a connection only while some city has a remote road.
 */
connected: boolean, problem: BusError | null, };

export type ReleasePaths = { 
/**
 * Leave out for all.
 */
paths: List, 
/**
 * Whose, if the owner releases another's.
 */
agent?: Text | null, };

export type ReleasedPaths = { agent: Actor, paths: Array<string>, };

export type RemoveAllowance = { agent: Text, allowance: Allowance, };

export type RemoveGrant = { agent: Text, grant: Grant, };

export type RemoveMount = { agent: Text, name: Text, };

export type RemoveSkill = { agent: Text, name: Text, };

/**
 * Its conversations can still be read, as `removed:SLUG` if another has taken its name.
 */
export type RemovedAgent = { slug: Slug, name: string, };

export type RenameConversation = { agent: Text, conversation: ConversationId, name: Text, };

export type Reopen = { 
/**
 * Not needed in its conversation.
 */
deliberationId?: DeliberationId | null, 
/**
 * The reopen condition that came true: its text, or its number from 1.
 */
condition: Text, 
/**
 * What happened.
 */
reason: Note, 
/**
 * The default is the earlier question.
 */
question?: Text | null, 
/**
 * The default is the earlier members.
 */
participants: List, };

export type ReportFormat = "md" | "html";

/**
 * How the worktrees of a repository are made.
 */
export type Repository = { 
/**
 * The owner's checkout.
 */
path: string, 
/**
 * Where they start. With none, at the branch that the checkout is on.
 */
base: string | null, 
/**
 * A command that is run in each, in the cage, before its agent is woken.
 */
setup: string | null, 
/**
 * Files that git ignores and each is given a copy of, as paths or patterns.
 */
copy: Array<string>, };

export type RequestFloor = { 
/**
 * Not needed in its conversation.
 */
deliberationId?: DeliberationId | null, 
/**
 * `misrepresented` means that the synthesis misstates your position.
 */
basis: Basis, reason: Text, 
/**
 * Required, except for `misrepresented`.
 */
evidence: List, };

/**
 * Paths that nobody else can reserve. It is an agreement, and locks no file.
 */
export type Reservation = { agent: Actor, 
/**
 * Each is in the ledger's repository, or is `mount/path`.
 */
paths: Array<string>, note: string, 
/**
 * The task with which it ends.
 */
taskId: TaskId | null, reservedAt: Time, expiresAt: Time | null, };

export type ReservePaths = { 
/**
 * Files or folders, as mount/path.
 */
paths: NonEmpty, ttlMinutes?: number | null, note?: Note | null, taskId?: TaskId | null, };

export type ResetCity = { 
/**
 * Say what would happen, and change nothing.
 */
dryRun?: boolean | null, };

export type ResizeTerminal = { agent: Text, columns: number, rows: number, };

export type Respond = { 
/**
 * Not needed in its conversation.
 */
deliberationId?: DeliberationId | null, stance: Stance, 
/**
 * One of the brief's.
 */
option?: Note | null, 
/**
 * What you advise. Required unless you abstain.
 */
recommendation: Note, 
/**
 * One fact per item, citing files as mount/path:line. Required unless you abstain.
 */
evidence: List, 
/**
 * Why you abstain. An abstention needs nothing else.
 */
reason: Note, 
/**
 * Facts that others may lack.
 */
onlyICanSee: List, expectedImpact: Note, 
/**
 * When that impact would show.
 */
visibleWhen: Note, 
/**
 * What would make you withdraw this position.
 */
withdrawIf: Note, risks: List, unknowns: List, };

export type RespondToAmendment = { 
/**
 * Not needed in its conversation.
 */
amendmentId?: AmendmentId | null, response: Assent, reason: Note, };

export type RestoreAgent = { 
/**
 * A removed agent's slug or name.
 */
agent: Text, 
/**
 * A new name, for one whose own is taken.
 */
name?: Text | null, 
/**
 * Only show it as it would be.
 */
dryRun?: boolean | null, };

export type RestoreBackup = { 
/**
 * Its name or path. Without one, the newest of the request's city.
 */
backup?: Text | null, };

export type RetryAgent = { 
/**
 * A slug or a name.
 */
agent: Text, 
/**
 * Only what failed in this conversation, even if others were answered since.
 */
conversation?: ConversationId | null, };

export type RetryJob = { taskId: TaskId, 
/**
 * Start the worktrees that are not made yet from this.
 */
base?: Text | null, withoutSetup?: boolean | null, 
/**
 * The command that waits for approval, exactly as it was read.
 */
approve?: Text | null, };

export type Reveal = { 
/**
 * Why collection ended early. Empty when everyone answered.
 */
reason: Note, missing: Array<Slug>, revealedAt: Time, soleEvidence?: Array<SoleEvidence>, };

export type ReviewDecision = "signed_off" | "requested_changes" | "rejected";

export type ReviewPlan = { taskId?: TaskId | null, decision: ReviewDecision, 
/**
 * What the plan gets right.
 */
strengths?: Note | null, 
/**
 * What it may be missing.
 */
gaps?: Note | null, };

export type RevokeFromRelay = { name: Slug, };

export type Road = { 
/**
 * The id of the city at its far end.
 */
id: string, 
/**
 * `owner/city`.
 */
address: string, name: string, 
/**
 * Whether that is one of the owner's own cities.
 */
local: boolean, 
/**
 * Whether its letters go straight to the chair.
 */
trusted: boolean, 
/**
 * The same at both ends of a remote road, unless an invitation was altered.
 */
safetyCode: string | null, lastHeard: Time | null, 
/**
 * Our letters that have no receipt yet.
 */
queued: number, 
/**
 * Their letters that wait for the owner.
 */
waiting: number, 
/**
 * Why letters cannot leave now.
 */
problem: BusError | null, };

export type Role = { id: Slug, name: string, summary: string, };

export type Round = { synthesis: Synthesis | null, floor: Floor, replanReason: Text, replannedBy: Actor, replannedAt: Time, };

export type RouteOptions = { 
/**
 * The city's, unless given.
 */
policy?: RoutingPolicy | null, seed?: number | null, 
/**
 * With `epsilon`: explore more while a tag has no clear leader.
 */
adaptive?: boolean | null, 
/**
 * Agents to pass over.
 */
except: Array<Slug>, };

export type RouteTask = { taskId: TaskId, options: RouteOptions, };

export type Routine = { id: RoutineId, paused: boolean, 
/**
 * Null while it is paused, and for one that waits for files.
 */
nextAt: Time | null, 
/**
 * The last ten, newest first.
 */
runs: Array<RoutineRun>, 
/**
 * Where its questions are asked and answered.
 */
conversation: ConversationId | null, 
/**
 * The conversation in which the chair proposed it, until the owner accepts it.
 */
proposedIn: ConversationId | null, 
/**
 * The latest run that has ended, until the owner has seen that.
 */
result: RunOutcome | null, 
/**
 * How many files wait for its next run.
 */
waiting: number, 
/**
 * How many more may be its own output. They start no run, and go with the next.
 */
held: number, 
/**
 * Why it cannot go on.
 */
problem: BusError | null, 
/**
 * `hour`, `day`, `weekday`, days such as `monday, thursday`, a day of the month such as
 * `15`, or `file` for whenever files arrive in `folder`.
 */
every: string, 
/**
 * A local time, such as `09:00`. For `hour`, only its minutes count.
 */
at: string, kind: RoutineKind, 
/**
 * The question, the task's title, or the register's name.
 */
text: Text, 
/**
 * The one agent to ask, if not the chair, or a committee's members.
 */
agents: List, 
/**
 * What must be true when the task or the committee is done.
 */
done: List, 
/**
 * A task's tags.
 */
tags: Array<Tag>, 
/**
 * An agent's folder, as `mount/path` or by its real path.
 */
folder?: Text | null, 
/**
 * A register's columns.
 */
columns?: Array<RegisterColumn>, };

export type RoutineId = string;

export type RoutineKind = "ask" | "task" | "committee" | "register";

export type RoutinePlan = { 
/**
 * `hour`, `day`, `weekday`, days such as `monday, thursday`, a day of the month such as
 * `15`, or `file` for whenever files arrive in `folder`.
 */
every: string, 
/**
 * A local time, such as `09:00`. For `hour`, only its minutes count.
 */
at: string, kind: RoutineKind, 
/**
 * The question, the task's title, or the register's name.
 */
text: Text, 
/**
 * The one agent to ask, if not the chair, or a committee's members.
 */
agents: List, 
/**
 * What must be true when the task or the committee is done.
 */
done: List, 
/**
 * A task's tags.
 */
tags: Array<Tag>, 
/**
 * An agent's folder, as `mount/path` or by its real path.
 */
folder?: Text | null, 
/**
 * A register's columns.
 */
columns?: Array<RegisterColumn>, };

export type RoutineRun = { 
/**
 * Null for a run that the owner asked for.
 */
dueAt: Time | null, at: Time, outcome: RunOutcome, 
/**
 * How many files it was given.
 */
files: number, };

/**
 * Whom the router chose for a task, and why.
 */
export type Routing = { policy: RoutingPolicy, 
/**
 * Null if nobody can take the task.
 */
recommendation: Slug | null, 
/**
 * Whether it was chosen to learn more, over an agent that looks better so far.
 */
exploration: boolean, explanation: string, 
/**
 * Best first, and those that cannot take the task last.
 */
scores: Array<RoutingScore>, 
/**
 * With which a policy that draws lots draws the same again.
 */
seed: number | null, };

/**
 * How a lesson moves one agent's score. Together, lessons move it by at most 0.15 in 1.
 */
export type RoutingEffect = { agent: Slug, 
/**
 * With none, it counts on every task.
 */
tags: Array<Tag>, delta: number, };

export type RoutingPolicy = "bayes" | "epsilon" | "ucb" | "thompson";

export type RoutingScore = { agent: Slug, 
/**
 * For `bayes`, in points of quality. For the others, from 0 to about 1.
 */
total: number, eligible: boolean, 
/**
 * The numbers behind the total, by name.
 */
parts: { [key in string]: number }, 
/**
 * The same in sentences.
 */
reasons: Array<string>, lessons: Array<LessonId>, };

export type RoutingSettings = { policy: RoutingPolicy, 
/**
 * Whether `bayes` also learns from scores that nobody else has checked.
 */
trustSelfScores: boolean, };

/**
 * The reply to an agent that fills in a row.
 */
export type RowFilled = { 
/**
 * Each cell that was not found, and why.
 */
problems: Array<string>, 
/**
 * The files of its task that have no row yet.
 */
left: Array<string>, next: string, };

/**
 * The rows of the sheets that went into a query's result.
 */
export type RowsBehind = { 
/**
 * The first few hundred.
 */
rows: Array<SourceRow>, count: number, };

export type RowsOfFigure = { query: CitedQuery, 
/**
 * The query's file, which is followed if it has been moved.
 */
file?: CitedFile | null, };

export type RuleOnAmendment = { amendmentId: AmendmentId, ruling: AmendmentRuling, };

export type RunOutcome = { "type": "asked", envelopeId: EnvelopeId, } | { "type": "task", taskId: TaskId, } | { "type": "committee", deliberationId: DeliberationId, } | { "type": "skipped" } | { "type": "failed", error: BusError, };

/**
 * The program that an agent runs on: `claude`, `codex`, `opencode`, `kimi`, `gemini`,
 * `acp:COMMAND`, `terminal:COMMAND` or `external`.
 */
export type Runtime = string;

export type RuntimeStatus = { runtime: Runtime, 
/**
 * Its maker's name for it.
 */
name: string, 
/**
 * Where its program is, if it is installed.
 */
path: string | null, 
/**
 * Whether the owner picked that path.
 */
picked: boolean, 
/**
 * `unchecked` for one that is installed, until `runtimes.check` has run it.
 */
readiness: Readiness, 
/**
 * Why it is not ready, and what to do.
 */
problem: BusError | null, version: string | null, account: Account | null, 
/**
 * Whether the owner has given it an API key.
 */
hasKey: boolean, 
/**
 * The only address to which that key goes, or to which one would go if it were given now.
 */
keyAddress: string | null, gateway: Gateway | null, 
/**
 * The runtime's own list.
 */
models: Array<Model>, 
/**
 * The command line that signs in.
 */
signIn: string, checkedAt: Time | null, };

export type SaveDocument = { agent?: Text | null, path: Text, markdown?: Text | null, 
/**
 * The header first. 7.5 becomes a number.
 */
rows?: Array<Array<JsonValue>> | null, sheets?: Array<NewSheet> | null, 
/**
 * Make cells that begin with = formulas.
 */
formulas?: boolean | null, replace?: boolean | null, };

export type SaveRegister = { routineId: RoutineId, 
/**
 * An absolute path to write to. A file that is there is replaced only with `replace`.
 */
to?: string | null, replace?: boolean | null, };

export type SavedDocument = { path: string, bytes: number, notes: Array<string>, };

/**
 * All that a worktree held, as a commit on its branch.
 */
export type SavedWork = { commit: string, 
/**
 * The commit that it is compared with.
 */
from: string, files: number, 
/**
 * How many files it held besides, such as those that git ignores.
 */
outside: number, };

export type Screen = { 
/**
 * False while the agent sleeps.
 */
running: boolean, 
/**
 * The end of what the program has written, escape sequences included.
 */
text: string, 
/**
 * The last `terminal` event that `text` includes.
 */
revision: number, };

export type Seal = { 
/**
 * The salted hash of the position.
 */
digest: string, sealedAt: Time, };

export type SearchDocuments = { agent?: Text | null, 
/**
 * A question or words. "Quotes" ask for a phrase.
 */
text: Text, path?: Text | null, 
/**
 * At most this many hits: 20 unless given, and at most 200.
 */
limit?: number | null, part?: number | null, 
/**
 * Wait for scans and meanings too, for as long as for the words.
 */
wait?: boolean | null, };

export type SearchFiles = { text: Text, 
/**
 * Only in this folder.
 */
path?: string | null, 
/**
 * 20 unless given, and never more than 200.
 */
limit?: number | null, 
/**
 * Do not wait for files that are still being indexed.
 */
quick?: boolean | null, };

export type SearchFor = { 
/**
 * Words that must all be there, in any order. Case and accents are ignored.
 */
text: Text, 
/**
 * All three unless given.
 */
only?: SearchScope | null, without?: SearchScope | null, 
/**
 * At most this many in each list: 20 unless given, and never more than 1,000.
 */
limit?: number | null, };

/**
 * Decisions and messages are newest first, and files best first.
 */
export type SearchResults = { decisions: Array<FoundDecision>, messages: Array<FoundMessage>, 
/**
 * Whether the limit left any of those two out.
 */
more: boolean, files?: Array<FoundFile>, 
/**
 * Whether there are more files, and which were not searched.
 */
notes?: Array<string>, };

export type SearchScope = "decisions" | "conversations" | "files";

/**
 * A key or a password. It has no `Display`, and its `Debug` shows nothing of it.
 */
export type Secret = string;

export type SecretStore = "keychain" | "file";

export type SecretsStatus = { store: SecretStore, 
/**
 * Why nothing can be kept there.
 */
problem: BusError | null, };

export type SendHandoff = { to: Text, topic?: Note | null, 
/**
 * What you found, with [[links]].
 */
found?: Note | null, 
/**
 * What it means for them.
 */
meaning?: Note | null, 
/**
 * What they should do.
 */
action?: Note | null, 
/**
 * Files to copy for them.
 */
artifacts?: List | null, priority?: HandoffPriority | null, 
/**
 * The task that it blocks, for a sender that has several.
 */
taskId?: TaskId | null, 
/**
 * How long a blocking one waits before the owner is told.
 */
deadlineSeconds?: number | null, };

export type SendLetter = { 
/**
 * owner/city
 */
to: Text, text: Text, replyTo?: LetterId | null, };

export type SendNote = { to: Text, text: Text, };

export type Sent = { envelopeId: EnvelopeId, agent: Slug, conversation: ConversationId, 
/**
 * What the sender should do now.
 */
next: string, };

export type SentLetter = { id: LetterId, to: string, state: LetterState, 
/**
 * Whether the relay has taken it, while it is queued.
 */
posted: boolean, 
/**
 * Why it is still queued. It is tried again unasked.
 */
problem: BusError | null, };

/**
 * A field that is left out stays as it is. Zero lifts a limit, but not `depth`.
 */
export type SetBudget = { turns?: number | null, tokens?: number | null, cost?: number | null, depth?: number | null, };

/**
 * A field that is left out stays as it is.
 */
export type SetCard = { agent: Text, 
/**
 * Ratings from 1 to 5. Null takes a tag off the card.
 */
tags: { [key in Tag]: number | null }, evidence: { [key in Tag]: Note }, cost?: CostClass | null, 
/**
 * Empty to go by its runtime and model.
 */
vendor?: Note | null, away?: boolean | null, languages?: List | null, standingInstructions?: Note | null, };

export type SetConstitution = { text: Text, 
/**
 * Refuse unless it is still at this version.
 */
version?: number | null, };

export type SetDraft = { name: Slug, 
/**
 * Null throws the draft away.
 */
value: JsonValue, };

export type SetGuide = { topic: GuideTopic, 
/**
 * A role's id, or a domain's. The city's own domain unless given.
 */
id?: Slug | null, text: Note, 
/**
 * The version that was edited. Any other on disk is refused with `conflict`.
 */
version: string, };

export type SetIcon = { 
/**
 * The full path of a PNG, JPEG, WebP or ICO file. Without one, the emblem comes back.
 */
picture?: string | null, };

export type SetKey = { runtime: Runtime, 
/**
 * Without one, the stored key is removed.
 */
key?: Secret | null, 
/**
 * The address that it is for. Without one, it is for the runtime's `keyAddress`.
 */
address?: Text | null, };

export type SetMotionDefaults = { roles?: List | null, maxSpeeches?: number | null, };

export type SetPrivate = { private: boolean, };

/**
 * A field that is left out stays as it is, and an empty one is cleared.
 */
export type SetRepository = { path: string, base?: Note | null, 
/**
 * To give one is to approve it.
 */
setup?: Note | null, copy?: List | null, };

export type SetRoutine = { 
/**
 * Leave out for a new one.
 */
routineId?: RoutineId | null, plan: RoutinePlan, };

/**
 * A field that is left out stays as it is.
 */
export type SetRouting = { policy?: RoutingPolicy | null, trustSelfScores?: boolean | null, };

/**
 * A field that is left out stays as it is.
 */
export type SetSeat = { runtime?: Runtime | null, role?: Slug | null, domain?: Slug | null, 
/**
 * Empty for the runtime's own.
 */
provider?: Note | null, 
/**
 * Empty for the runtime's own choice.
 */
model?: Note | null, 
/**
 * Empty for the runtime's own choice.
 */
effort?: Note | null, approvals?: Approvals | null, caged?: boolean | null, };

/**
 * A fault that the owner settles with `city.accept`, and need not mend by hand.
 */
export type Setback = { kind: SetbackKind, fault: Fault, };

export type SetbackKind = "database" | "older_journal" | "lost_settings";

/**
 * What holds for all the cities in a home folder.
 */
export type Settings = { 
/**
 * How many runtimes work at once.
 */
maxAwake: number, 
/**
 * The silence after which a turn shows as stalled.
 */
stalledAfterSeconds: number, };

export type SettleTask = { taskId: TaskId, 
/**
 * From 1 to 5. Below 3, the task has failed.
 */
quality: number, minutes?: number | null, outcome?: Note | null, whatWorked?: Note | null, whatBit?: Note | null, lesson?: Note | null, };

export type Shortcut = { path: string, 
/**
 * Whether it opens on the map, rather than at the chair's conversation.
 */
hall: boolean, 
/**
 * Whether it is the entry in the applications menu.
 */
menu: boolean, };

export type ShowChange = { changeId: ChangeId, 
/**
 * How many files to pass over.
 */
skip?: number | null, };

/**
 * A runtime's own sign-in command, in a terminal.
 */
export type SignIn = { stage: SignInStage, asks: SignInAsks, 
/**
 * What it has written after the revision that was asked for, escape sequences included.
 */
text: string, revision: number, 
/**
 * The last lines on its screen, once it has ended.
 */
lastWords: string | null, 
/**
 * What the check that followed found.
 */
status: RuntimeStatus | null, };

/**
 * What a sign-in's screen wants of the owner, as far as that can be read from it.
 */
export type SignInAsks = { 
/**
 * An `https` address to open.
 */
link: string | null, 
/**
 * A code to enter there.
 */
code: string | null, question: string | null, 
/**
 * The answers to choose from. With none, the answer is typed.
 */
choices: Array<string>, };

export type SignInStage = "running" | "checking" | "ended" | "cancelled";

export type Skill = { agent: Slug, name: string, description: string, 
/**
 * Its folder.
 */
path: string, 
/**
 * The mount in which it was found. Such a skill is listed, and not installed.
 */
mount: Slug | null, };

/**
 * The stored short name of an owner, city, agent, role, domain or mount.
 */
export type Slug = string;

/**
 * A found citation of a passage that no other member cited, in a file that none could read.
 */
export type SoleEvidence = { member: Slug, reference: string, };

export type SortedLetters = { letters: Array<LetterId>, };

export type SourceRow = { path: string, place: string, columns: Array<string>, cells: Array<JsonValue>, };

export type Speak = { 
/**
 * Not needed in its conversation.
 */
deliberationId?: DeliberationId | null, claim: Text, 
/**
 * Cite files as mount/path:line.
 */
evidence: NonEmpty, 
/**
 * What it changes for the decision.
 */
consequence: Text, };

export type SpeakOnMotion = { motionId: MotionId, stance: SpeechStance, text: Text, 
/**
 * Only for a role that is not an agent.
 */
role?: Text | null, };

export type SpeechStance = "propose" | "support" | "oppose" | "question";

/**
 * A figure that no turn reported is null, never zero.
 */
export type Spend = { turns: number, 
/**
 * Input and output, without what was read from the provider's cache.
 */
tokens: number | null, cachedTokens: number | null, 
/**
 * In US dollars, as the runtimes price it. A subscription is not billed this.
 */
cost: number | null, 
/**
 * The turns that `tokens` leaves out, because their runtime reported none.
 */
turnsWithoutTokens: number, 
/**
 * The turns that `cost` leaves out.
 */
turnsWithoutCost: number, };

/**
 * A copy of a file that waits to be sent with a message.
 */
export type StagedAttachment = { id: AttachmentId, name: string, bytes: number, };

export type Stakes = "low" | "medium" | "high";

export type StampCards = { 
/**
 * Leave out for every card whose hash is wrong or missing.
 */
citizen?: Text | null, };

export type StampedCard = { 
/**
 * As in its `capability_card.yml`.
 */
contentHash: string, agent: Slug, name: string, 
/**
 * From 1 to 5.
 */
tags: { [key in Tag]: number }, 
/**
 * Who makes its model, as stated or else as its runtime and model show.
 */
vendor: string | null, availability: Availability, cost: CostClass, statedVendor: string | null, 
/**
 * What the owner or the ledger says, whatever the core can see.
 */
statedAvailability: Availability | null, 
/**
 * Why a tag has its rating.
 */
evidence: { [key in Tag]: string }, languages: Array<string>, 
/**
 * Quoted in each of its packets.
 */
standingInstructions: string, };

export type Stance = "support" | "oppose" | "conditional" | "abstain";

export type StartConversation = { agent: Text, name?: Text | null, };

export type StartDemo = { 
/**
 * Play without the pauses that let a person follow.
 */
fast?: boolean | null, };

export type StartRelay = { 
/**
 * Let other computers reach it. Unless given it stays as it was, and at first they cannot.
 */
network?: boolean | null, 
/**
 * Have the owner join it, in place of any other.
 */
join?: boolean | null, 
/**
 * Keep the owner's credential in a file that only they can read.
 */
inFile?: boolean | null, };

export type Starter = { name: string, kind: Kind, role: Slug, 
/**
 * What to give it. It completes "Give it …".
 */
folders: string, };

export type Status = "collecting" | "review" | "deliberating" | "executing" | "verifying" | "verified" | "verification_failed" | "closed" | "cancelled";

/**
 * Something that a committee waits for.
 */
export type Step = "respond" | "synthesize" | "consider" | "rule_on_floor" | "reply" | "decide" | "execute" | "verify" | "replan" | "close" | "unblock";

export type StopCore = { 
/**
 * Refuse while a turn is running.
 */
onlyIfIdle?: boolean | null, };

export type Submission = { summary: Text, files: List, evidence: List, citations: Array<Citation>, 
/**
 * The executor's mounts that hold the result. The verifier may read them for its check.
 */
mounts: Array<Slug>, submittedBy: Actor, submittedAt: Time, };

export type Submit = { 
/**
 * Leave out for the task that you were given.
 */
taskId?: TaskId | null, 
/**
 * What you did, and could not do.
 */
summary: Text, 
/**
 * Those that you made or changed.
 */
files: List, 
/**
 * With citations.
 */
evidence: List, };

export type Submitted = Moved | TaskMoved;

/**
 * A worktree of one of the owner's submodules, on a branch with the same name as the task's.
 */
export type Submodule = { path: string, 
/**
 * The commit that it started from.
 */
start: string, };

/**
 * A committee in a list.
 */
export type Summary = { id: DeliberationId, 
/**
 * The same as `id`, under the name that the verbs' replies use.
 */
deliberationId: DeliberationId, status: Status, question: Text, authority: Authority, participants: Array<Slug>, 
/**
 * The latest decision.
 */
outcome: Text | null, waiting: Array<Duty>, 
/**
 * Nothing moves until the owner acts.
 */
needsOwner: boolean, createdAt: Time, updatedAt: Time, };

export type SyncLedger = { 
/**
 * Read and write every file, not only those that are known to have changed.
 */
whole?: boolean | null, };

export type Synthesis = { summary: Text, agreements: List, conflicts: List, unknowns: List, missing: Array<Slug>, proceedWithout: Note, publishedBy: Actor, publishedAt: Time, 
/**
 * The option, or else the stance, that the evidence points to.
 */
favours?: Text, 
/**
 * Who was asked to answer it. If this is absent, everyone who gave a position was.
 */
woken?: Array<Slug>, };

export type Synthesize = { 
/**
 * Not needed in its conversation.
 */
deliberationId?: DeliberationId | null, 
/**
 * The evidence compared, not the votes counted.
 */
summary: Text, agreements: List, conflicts: List, unknowns: List, 
/**
 * The option that the evidence points to, or with no options `support` or `oppose`.
 * Members who advised otherwise are woken. Leave it out to wake them all.
 */
favours?: Note | null, 
/**
 * Slugs of any other members whom this goes against or asks something of.
 */
hear?: List | null, 
/**
 * Why you go on without missing members. The default is the reason given to reveal.
 */
proceedWithout: Note, };

/**
 * A sort of work, in any script. It is trimmed and in lower case, and is no safe file name.
 */
export type Tag = string;

export type TagRecord = { tag: Tag, rating: number | null, 
/**
 * How many results `bayes` has learnt from, and their mean.
 */
tasks: number, quality: number | null, };

export type TakeChair = { 
/**
 * Not needed in its conversation.
 */
deliberationId?: DeliberationId | null, 
/**
 * `owner` takes the chair, and `seat` hands it back. The default is `owner`.
 */
holder?: Holder | null, };

export type Task = { id: TaskId, title: Text, status: TaskStatus, 
/**
 * The agent that carries it out.
 */
owner: Slug | null, 
/**
 * What must be true when it is done. A guardrail's criterion begins `[guardrail] `.
 */
done: List, deliberationId: DeliberationId | null, decisionId: DecisionId | null, openedBy: Actor, 
/**
 * The seat's conversation from which it was opened.
 */
origin: ConversationId | null, 
/**
 * Whether the core gives it to an agent unasked.
 */
routed: boolean, assignment: TaskAssignment | null, 
/**
 * Oldest first.
 */
reviews: Array<TaskReview>, 
/**
 * Work that was handed in and sent back, oldest first.
 */
tries: Array<TaskTry>, submission: Submission | null, 
/**
 * The verdict with which it was settled.
 */
result: Verdict | null, settlement: TaskSettlement | null, abandonedReason: Note | null, 
/**
 * Null only when it is over.
 */
waiting: TaskWait | null, openedAt: Time, updatedAt: Time, goal: Note, tags: Array<Tag>, deadline: Time | null, costCeiling: CostClass, stakes: Stakes, dependsOn: Array<TaskId>, 
/**
 * The adopted motion that it carries out.
 */
motion: MotionId | null, 
/**
 * The mounts that its agent must have.
 */
mounts: Array<Slug>, 
/**
 * The handoff that it was made from.
 */
handoff: HandoffId | null, 
/**
 * The branch or commit that its worktrees start from.
 */
base: Text | null, 
/**
 * Who should check it. With none, the core chooses.
 */
checker: Actor | null, };

export type TaskAssignment = { by: Actor, at: Time, 
/**
 * What the router said then, with its best few scores.
 */
routing: Routing | null, 
/**
 * Whether the agent was named, or took it, whatever the router said.
 */
named: boolean, claimedAt: Time | null, plan: Note, estimatedMinutes: number | null, 
/**
 * Whether this agent's plan has passed its review.
 */
signedOff: boolean, 
/**
 * How often its plan or its work was sent back, since the owner last stepped in.
 */
setbacks: number, };

export type TaskBecause = { taskId: TaskId, reason?: Note | null, };

/**
 * All that a task has changed until now.
 */
export type TaskChanges = { branches: Array<BranchChanges>, 
/**
 * In folders that are no repositories: the first 500, beginning with what was removed.
 */
documents: Array<ChangedFile>, moreDocuments: number, 
/**
 * How many were removed, of all of them.
 */
removedDocuments: number, 
/**
 * Other agents that worked in those folders meanwhile.
 */
alongside: Array<Slug>, };

export type TaskId = string;

/**
 * The reply to a step.
 */
export type TaskMoved = { id: TaskId, title: Text, status: TaskStatus, owner: Slug | null, 
/**
 * What happens now, or what the caller should do.
 */
next: string, };

/**
 * A critique of a high-stakes task's plan.
 */
export type TaskReview = { reviewer: Actor, 
/**
 * Whose plan it was.
 */
agent: Slug, plan: Note, decision: ReviewDecision, strengths: Note, gaps: Note, 
/**
 * The reviewer is an agent whose model is not known to be another vendor's.
 */
weaker: boolean, requestedAt: Time, at: Time, };

/**
 * How a piece of work was judged.
 */
export type TaskSettlement = { result: Verdict, outcome: Note, 
/**
 * From 1 to 5. A committee's verifier need not give one.
 */
quality: number | null, minutes: number | null, whatWorked: Note, whatBit: Note, 
/**
 * Each criterion, if they were checked one by one.
 */
criteria: Array<CheckedCriterion>, evidence: List, citations: Array<Citation>, 
/**
 * What later tasks should be told.
 */
lesson: Note, scoredBy: Actor, 
/**
 * False for an agent's score of its own work, and for one read from the ledger's files.
 */
verified: boolean, at: Time, };

/**
 * A task is open until it is settled or abandoned.
 */
export type TaskState = "open" | "settled" | "abandoned";

export type TaskStatus = "open" | "claimed" | "submitted" | "settled" | "abandoned";

/**
 * What a task needs next. It comes to `decide` when agents have tried often enough.
 */
export type TaskStep = "assign" | "plan" | "review" | "work" | "check" | "decide";

export type TaskTry = { agent: Slug | null, submission: Submission | null, 
/**
 * How it was scored, if it got that far.
 */
check: TaskSettlement | null, 
/**
 * What the owner asked for, or what a guardrail's command printed.
 */
reason: Note, returnedBy: Actor, returnedAt: Time, };

export type TaskWait = { step: TaskStep, 
/**
 * Null until someone is chosen.
 */
actor: Actor | null, 
/**
 * The number of the event at which it arose.
 */
seq: number, since: Time, 
/**
 * What the owner said when asking again.
 */
note: Note, 
/**
 * Why the agent has not taken the step, and what it or its runtime said.
 */
lapse: Lapse | null, lastWords: string, 
/**
 * The last three follow from the rest of the city, and are filled in only on the bus.
 */
hindrance: Hindrance | null, overdue: boolean, needsOwner: boolean, };

export type TellSignIn = { runtime: Runtime, text: Secret, };

/**
 * A [`Note`] that is not empty.
 */
export type Text = string;

export type TextBlock = { kind: BlockKind, 
/**
 * That of its paragraph, line or slide. What was deleted whole has none.
 */
number: number | null, 
/**
 * A heading's, from 1.
 */
level: number, cited: boolean, 
/**
 * Only a row has several.
 */
cells: Array<TextCell>, };

export type TextCell = { span: number, runs: Array<TextRun>, };

export type TextRun = { text: string, bold: boolean, italic: boolean, struck: boolean, 
/**
 * Whether it is part of the quotation.
 */
quoted: boolean, change: TrackedChange | null, };

export type TidiedDocuments = { 
/**
 * Where each of the moved files and folders now is.
 */
moved: Array<string>, folders: Array<string>, };

export type TidyDocuments = { agent?: Text | null, moves?: Array<DocumentMove> | null, folders?: Array<Text> | null, };

/**
 * An instant, written as ISO 8601 in UTC with milliseconds.
 */
export type Time = string;

export type Token = { token: string, };

/**
 * What a runtime's tool does, in words that give nothing of its content away.
 */
export type ToolKind = "read" | "search" | "edit" | "run" | "fetch" | "city" | "other";

export type ToolStatus = "running" | "done" | "failed";

/**
 * A part of a city that can change. Where an event has an `id`, this says what that names.
 */
export type Topic = "overview" | "agents" | "turns" | "conversations" | "usage" | "guides" | "memory" | "approvals" | "settings" | "changes" | "committees" | "tasks" | "worktrees" | "cards" | "lessons" | "reservations" | "chronicle" | "ledger" | "roads" | "motions" | "handoffs" | "amendments" | "routines";

export type TrackRecord = { card: CapabilityCard, 
/**
 * How many of its tasks were scored.
 */
settled: number, 
/**
 * The latest 100 of them, oldest first.
 */
results: Array<TrackResult>, 
/**
 * Each tag that it is rated or has been scored on.
 */
tags: Array<TagRecord>, };

export type TrackRecords = { settings: RoutingSettings, agents: Array<TrackRecord>, };

export type TrackResult = { taskId: TaskId, title: string, quality: number, verified: boolean, at: Time, };

export type TrackedChange = { deleted: boolean, by: string, };

export type Transcript = { 
/**
 * Oldest first.
 */
entries: Array<Entry>, 
/**
 * Whether there are entries before these.
 */
earlier: boolean, 
/**
 * The id of the conversation's last entry, or 0.
 */
last: number, };

export type TrustRoad = { address: Text, trusted: boolean, };

export type TryModel = { 
/**
 * Its id or its name.
 */
provider: Text, model: Text, };

export type Turn = { conversation: ConversationId, startedAt: Time, doing: ToolKind | null, 
/**
 * Set once it has been silent for long enough to count as stalled.
 */
silentSince: Time | null, };

export type TypeKeys = { agent: Text, 
/**
 * Sent as it is, control characters included.
 */
keys: string, };

export type UndoChange = { changeId: ChangeId, 
/**
 * Only this file, or what is in this folder.
 */
path?: string | null, 
/**
 * Only these rows, whoever's work they are.
 */
rows?: Array<number> | null, 
/**
 * These rows too.
 */
also?: Array<number> | null, 
/**
 * Also all that others changed meanwhile.
 */
others?: boolean | null, };

/**
 * What one call of undo did, or of redo.
 */
export type UndoReport = { undone: number, 
/**
 * How many files were not simply undone.
 */
notUndone: number, 
/**
 * The first 500 of those.
 */
exceptions: Array<ChangedFile>, };

export type UndoState = "possible" | "impossible" | "undone" | "kept_both" | "kept" | "failed";

export type UndoTask = { taskId: TaskId, 
/**
 * Only this file, or what is in this folder.
 */
path?: string | null, 
/**
 * Only these rows, whoever's work they are.
 */
rows?: Array<number> | null, 
/**
 * These rows too.
 */
also?: Array<number> | null, 
/**
 * Also all that others changed meanwhile.
 */
others?: boolean | null, };

export type UnreadFile = { path: string, why: string, };

/**
 * What could not be read in a folder, at any depth.
 */
export type UnreadFiles = { count: number, 
/**
 * The first of them.
 */
files: Array<UnreadFile>, 
/**
 * Those of the names in `among` that are unread.
 */
among: Array<UnreadFile>, 
/**
 * Files that have not been tried yet.
 */
waiting: number, 
/**
 * False while it is counting or reading.
 */
ready: boolean, 
/**
 * Why the folder, or some of it, was not looked through.
 */
problem: string | null, };

/**
 * A field that is left out stays as it is.
 */
export type UpdateAgent = { agent: Text, name?: Text | null, kind?: Kind | null, role?: Slug | null, runtime?: Runtime | null, 
/**
 * Empty for the runtime's own.
 */
provider?: Note | null, 
/**
 * Empty for the runtime's own choice.
 */
model?: Note | null, 
/**
 * Empty for the runtime's own choice.
 */
effort?: Note | null, approvals?: Approvals | null, caged?: boolean | null, };

export type UploadAttachment = { 
/**
 * What the first piece was answered with. Leave it out of that one.
 */
id?: AttachmentId | null, name: Text, 
/**
 * Where in the file this piece belongs.
 */
offset: number, base64: string, };

export type Usage = { days: number, total: Spend, 
/**
 * Most turns first.
 */
byAgent: Array<AgentSpend>, 
/**
 * Most turns first.
 */
byCommittee: Array<CommitteeSpend>, 
/**
 * Oldest first. A day with no turn is left out.
 */
byDay: Array<DaySpend>, budget: BudgetStatus, };

export type Verdict = "pass" | "fail";

export type Verification = { result: Verdict, evidence: NonEmpty, citations: Array<Citation>, checks: NonEmpty, residualRisks: List, quality?: number | null, lesson?: Text | null, verifiedBy: Actor, verifiedAt: Time, };

export type Verify = { 
/**
 * Not needed in its conversation.
 */
deliberationId?: DeliberationId | null, result: Verdict, 
/**
 * What you saw yourself. Cite files as mount/path:line.
 */
evidence: NonEmpty, 
/**
 * Each check that you made.
 */
checks: NonEmpty, residualRisks: List, 
/**
 * Of work done. 5 is best, and a failure is 1 or 2.
 */
quality?: number | null, 
/**
 * What later tasks should do differently.
 */
lesson?: Text | null, };

export type ViewContent = { "type": "page", picture: DocumentPicture, width: number, height: number, } | { "type": "grid", sheets: Array<string>, sheet: string, columns: Array<string>, rows: Array<GridRow>, } | { "type": "text", heading: Array<[string, string]>, blocks: Array<TextBlock>, };

export type ViewDocument = { 
/**
 * Whose folders are meant. Unless given, they are all of the city's.
 */
agent?: Text | null, 
/**
 * A citation, or a path alone for the start of the file.
 */
reference: Text, 
/**
 * Words to mark.
 */
quotation?: string | null, 
/**
 * These three lead away from the cited place.
 */
within?: Array<string> | null, sheet?: string | null, page?: number | null, 
/**
 * The pixels on a page's longer side: 1,400 unless given, and at most 4,000.
 */
side?: number | null, };

export type ViewMember = { name: string, 
/**
 * For a message in a mailbox, its subject.
 */
title: string | null, bytes: number | null, isPicture: boolean, };

/**
 * A host that an agent tried to reach.
 */
export type Visit = { 
/**
 * As a grant spells it: `example.com`, `example.com:22` or `localhost:5432`.
 */
host: string, passage: Passage, 
/**
 * Bytes that left the cage for it.
 */
sent: number, };

export type VoteOnMotion = { motionId: MotionId, vote: Ballot, reason: Text, 
/**
 * Only for a role that is not an agent.
 */
role?: Text | null, };

/**
 * A folder or file that an exported city's agents had.
 */
export type WantedMount = { 
/**
 * Its path on the other computer. A template has only its name.
 */
was: string, name: string, 
/**
 * The names of the agents that had it.
 */
agents: Array<string>, 
/**
 * The names of those among them that could change it.
 */
writers: Array<string>, 
/**
 * The widest that any of them had.
 */
access: Access, isFile: boolean, 
/**
 * What lies at the same place on this computer.
 */
found: string | null, };

export type Welcome = { actor: Actor, 
/**
 * Whether the core launched this agent, and so brings it its envelopes.
 */
launched: boolean, 
/**
 * The conversation for which a launched agent was woken.
 */
conversation: ConversationId | null, version: string, };

export type Which = { 
/**
 * Not needed in its conversation.
 */
deliberationId?: DeliberationId | null, };

export type WhichAgent = { 
/**
 * A slug or a name.
 */
agent: Text, };

export type WhichAttachment = { id: AttachmentId, };

export type WhichConversation = { agent: Text, conversation: ConversationId, };

export type WhichDraft = { name: Slug, };

export type WhichEnvelope = { envelopeId: EnvelopeId, };

export type WhichGuide = { topic: GuideTopic, 
/**
 * A role's id, or a domain's. The city's own domain unless given.
 */
id?: Slug | null, };

export type WhichHandoff = { handoffId: HandoffId, };

export type WhichLetters = { 
/**
 * A letter's id, or an address for all that wait on that road.
 */
which: Text, };

export type WhichMemory = { memoryId: MemoryId, };

export type WhichMotion = { motionId: MotionId, };

export type WhichProvider = { 
/**
 * Its id or its name.
 */
provider: Text, };

export type WhichRoad = { address: Text, };

export type WhichRoutine = { routineId: RoutineId, };

export type WhichRuntime = { runtime: Runtime, };

export type WhichShortcut = { 
/**
 * The one that opens on the map, rather than at the chair's conversation.
 */
hall?: boolean | null, 
/**
 * The full path of a folder to use in place of the desktop and the applications menu.
 */
to?: string | null, };

export type WhichTask = { taskId: TaskId, };

export type WholeAnswer = { text: string, citations: Array<Citation>, };

export type WhoseConversations = { agent: Text, 
/**
 * The most to give.
 */
limit?: number | null, 
/**
 * These are given too, if there are such, however long ago they were used.
 */
also?: Array<ConversationId> | null, };

export type WhoseDocuments = { agent: Text, };

export type WhoseOffers = { agent: Text, };

export type WhoseProtection = { agent: Text, };

/**
 * Where a `[[wiki link]]` led when it was sent.
 */
export type WikiLink = { 
/**
 * All that stands between the brackets.
 */
text: string, kind: WikiLinkKind, 
/**
 * A record's id, or a note's `mount/path`.
 */
target: string, 
/**
 * The agent in whose folders a note is.
 */
agent: Slug | null, 
/**
 * A note's real path.
 */
file: string | null, };

export type WikiLinkKind = "task" | "motion" | "handoff" | "lesson" | "guardrail" | "amendment" | "committee" | "agent" | "note" | "broken";

/**
 * A message that was taken back, ready to be sent again.
 */
export type WithdrawnMessage = { attachments: Array<StagedAttachment>, };

/**
 * Where one task's work happens.
 */
export type Workplace = { taskId: TaskId, title: Text, 
/**
 * The folder that holds each of its worktrees, under that one's name.
 */
folder: string, worktrees: Array<Worktree>, 
/**
 * Of the latest work that was handed in.
 */
runs: Array<GuardrailRun>, doing: WorkplaceJob | null, hitch: FailedJob | null, };

/**
 * Something that the core does in a workplace, unasked.
 */
export type WorkplaceJob = "open" | "set_up" | "bring_in" | "save" | "guardrails" | "remove";

/**
 * A task's own checkout of one repository.
 */
export type Worktree = { 
/**
 * After the mount for which it was made.
 */
name: Slug, 
/**
 * The owner's checkout.
 */
repository: string, branch: string, 
/**
 * What it started from, as that was named.
 */
base: string, 
/**
 * The commit that this was.
 */
start: string, 
/**
 * The branch that a merge goes into.
 */
into: string | null, 
/**
 * The ignored files that it was given. They are never committed.
 */
copied: Array<string>, 
/**
 * Those that are checked out in it, each before the ones inside it.
 */
submodules: Array<Submodule>, state: WorktreeState, saved: SavedWork | null, 
/**
 * What the owner has done with the saved work.
 */
fate: Fate | null, };

export type WorktreeState = "fresh" | "ready" | "removed";

export type Commands = {
  "core.status": { input: Nothing; reply: CoreStatus };
  "core.stop": { input: StopCore; reply: Nothing };
  "core.browser": { input: OpenBrowser; reply: BrowserAddress };
  "catalogue": { input: Nothing; reply: Catalogue };
  "runtimes.list": { input: Nothing; reply: Array<RuntimeStatus> };
  "runtimes.check": { input: WhichRuntime; reply: RuntimeStatus };
  "runtimes.pick": { input: PickRuntime; reply: RuntimeStatus };
  "runtimes.key": { input: SetKey; reply: RuntimeStatus };
  "runtimes.gateway": { input: WhichRuntime; reply: RuntimeStatus };
  "runtimes.install": { input: WhichRuntime; reply: RuntimeStatus };
  "installs.list": { input: Nothing; reply: Array<Installing> };
  "installs.cancel": { input: WhichRuntime; reply: Nothing };
  "signin.start": { input: WhichRuntime; reply: SignIn };
  "signin.read": { input: ReadSignIn; reply: SignIn };
  "signin.answer": { input: TellSignIn; reply: Nothing };
  "signin.type": { input: TellSignIn; reply: Nothing };
  "signin.cancel": { input: WhichRuntime; reply: Nothing };
  "cage.check": { input: Nothing; reply: CageStatus };
  "cage.get": { input: Nothing; reply: CageStatus };
  "cage.agree": { input: AgreeToNoCage; reply: CageStatus };
  "secrets.check": { input: Nothing; reply: SecretsStatus };
  "settings.get": { input: Nothing; reply: Settings };
  "settings.set": { input: ChangeSettings; reply: Settings };
  "cities.create": { input: CreateCity; reply: City };
  "cities.list": { input: ListCities; reply: Array<City> };
  "cities.use": { input: Nothing; reply: City };
  "cities.archive": { input: Nothing; reply: City };
  "cities.restore": { input: CityName; reply: City };
  "demo.start": { input: StartDemo; reply: City };
  "folders.browse": { input: BrowseFolder; reply: FolderView };
  "folders.inspect": { input: InspectFolder; reply: Inspection };
  "skills.check": { input: CheckSkill; reply: Nothing };
  "drafts.get": { input: WhichDraft; reply: JsonValue };
  "drafts.set": { input: SetDraft; reply: Nothing };
  "inbox.get": { input: Nothing; reply: Inbox };
  "away.get": { input: Nothing; reply: Away | null };
  "away.seen": { input: Nothing; reply: Nothing };
  "health.check": { input: CheckHealth; reply: Health };
  "core.log": { input: Nothing; reply: LogEnd };
  "icon.get": { input: GetIcon; reply: CityIcon };
  "icon.set": { input: SetIcon; reply: Nothing };
  "shortcuts.list": { input: Nothing; reply: Array<Shortcut> };
  "shortcuts.make": { input: WhichShortcut; reply: Array<Shortcut> };
  "shortcuts.remove": { input: WhichShortcut; reply: Array<Shortcut> };
  "cities.reset": { input: ResetCity; reply: CityReset };
  "backups.list": { input: Nothing; reply: Array<Backup> };
  "backups.restore": { input: RestoreBackup; reply: PlacedCity };
  "city.accept": { input: AcceptSetbacks; reply: Accepted };
  "cities.export": { input: ExportCity; reply: ExportedCity };
  "cities.preview": { input: PreviewImport; reply: ImportPreview };
  "cities.import": { input: ImportCity; reply: PlacedCity };
  "ledger.init": { input: InitLedger; reply: LedgerPlan };
  "ledger.find": { input: LedgerPlace; reply: City | null };
  "relay.get": { input: Nothing; reply: RelayStatus };
  "relay.check": { input: Nothing; reply: RelayStatus };
  "relay.join": { input: JoinRelay; reply: RelayStatus };
  "relay.leave": { input: LeaveRelay; reply: RelayStatus };
  "relay.hosted": { input: Nothing; reply: HostedRelay };
  "relay.start": { input: StartRelay; reply: HostedRelay };
  "relay.stop": { input: Nothing; reply: HostedRelay };
  "relay.admit": { input: AdmitToRelay; reply: Admission };
  "relay.revoke": { input: RevokeFromRelay; reply: HostedRelay };
  "models.status": { input: Nothing; reply: DocumentModels };
  "models.download": { input: Nothing; reply: DocumentModels };
  "models.cancel": { input: Nothing; reply: DocumentModels };
  "models.choose": { input: ChooseModels; reply: DocumentModels };
  "models.decline": { input: Nothing; reply: DocumentModels };
  "models.remove": { input: Nothing; reply: DocumentModels };
  "providers.list": { input: Nothing; reply: Array<Provider> };
  "providers.add": { input: AddProvider; reply: Provider };
  "providers.remove": { input: WhichProvider; reply: Provider };
  "providers.find": { input: Nothing; reply: Array<Provider> };
  "providers.try": { input: TryModel; reply: ModelTrial };
  "cities.current": { input: Nothing; reply: City };
  "cities.rename": { input: CityName; reply: City };
  "cities.private": { input: SetPrivate; reply: City };
  "city.status": { input: Nothing; reply: Overview };
  "city.verify": { input: Nothing; reply: Audit };
  "city.pause": { input: Nothing; reply: Nothing };
  "city.resume": { input: Nothing; reply: Nothing };
  "usage.get": { input: GetUsage; reply: Usage };
  "budget.set": { input: SetBudget; reply: BudgetStatus };
  "chain.answer": { input: AnswerChain; reply: Nothing };
  "seat.set": { input: SetSeat; reply: Agent };
  "agents.add": { input: AddAgent; reply: Agent };
  "agents.check": { input: AgentName; reply: Nothing };
  "agents.list": { input: ListAgents; reply: Array<Agent> };
  "agents.update": { input: UpdateAgent; reply: Agent };
  "agents.remove": { input: WhichAgent; reply: Agent };
  "agents.restore": { input: RestoreAgent; reply: Agent };
  "agents.mount": { input: AddMount; reply: Mount };
  "agents.mounts": { input: WhichAgent; reply: Array<Mount> };
  "agents.unmount": { input: RemoveMount; reply: Mount };
  "agents.token": { input: WhichAgent; reply: Token };
  "agents.grant": { input: AddGrant; reply: Agent };
  "agents.revoke": { input: RemoveGrant; reply: Agent };
  "agents.forget": { input: RemoveAllowance; reply: Agent };
  "agents.receipts": { input: WhichAgent; reply: Receipts };
  "agents.stop": { input: WhichAgent; reply: Nothing };
  "agents.retry": { input: RetryAgent; reply: Nothing };
  "skills.list": { input: ListSkills; reply: Array<Skill> };
  "skills.add": { input: AddSkill; reply: Skill };
  "skills.remove": { input: RemoveSkill; reply: Skill };
  "terminal.read": { input: WhichAgent; reply: Screen };
  "terminal.type": { input: TypeKeys; reply: Nothing };
  "terminal.resize": { input: ResizeTerminal; reply: Nothing };
  "ask": { input: Ask; reply: Sent };
  "ask.outcome": { input: WhichEnvelope; reply: Outcome };
  "ask.withdraw": { input: WhichEnvelope; reply: WithdrawnMessage };
  "conversation.list": { input: WhoseConversations; reply: Array<ConversationSummary> };
  "conversation.start": { input: StartConversation; reply: ConversationSummary };
  "conversation.prepare": { input: WhichConversation; reply: Nothing };
  "conversation.rename": { input: RenameConversation; reply: Nothing };
  "conversation.erase": { input: WhichConversation; reply: Nothing };
  "attachments.copy": { input: CopyAttachment; reply: StagedAttachment };
  "attachments.upload": { input: UploadAttachment; reply: StagedAttachment };
  "attachments.discard": { input: WhichAttachment; reply: Nothing };
  "conversation.read": { input: ReadConversation; reply: Transcript };
  "permission.answer": { input: AnswerPermission; reply: Nothing };
  "mailbox.read": { input: Nothing; reply: Array<Envelope> };
  "mailbox.finish": { input: FinishEnvelope; reply: Nothing };
  "committee.open": { input: Open; reply: Moved };
  "committee.respond": { input: Respond; reply: Moved };
  "committee.reveal": { input: Because; reply: Moved };
  "committee.synthesize": { input: Synthesize; reply: Moved };
  "committee.floor.request": { input: RequestFloor; reply: Moved };
  "committee.floor.pass": { input: Which; reply: Moved };
  "committee.floor.grant": { input: GrantFloor; reply: Moved };
  "committee.floor.deny": { input: DenyFloor; reply: Moved };
  "committee.floor.revoke": { input: Because; reply: Moved };
  "committee.reply": { input: Speak; reply: Moved };
  "committee.decide": { input: Decide; reply: Moved };
  "committee.verify": { input: Verify; reply: Moved };
  "committee.reassign": { input: Reassign; reply: Moved };
  "committee.remind": { input: Which; reply: Moved };
  "committee.replan": { input: Because; reply: Moved };
  "committee.close": { input: Close; reply: Moved };
  "committee.cancel": { input: Because; reply: Moved };
  "committee.reopen": { input: Reopen; reply: Moved };
  "committee.chair": { input: TakeChair; reply: Moved };
  "committee.get": { input: Which; reply: Deliberation };
  "committee.list": { input: ListCommittees; reply: Array<Summary> };
  "committee.history": { input: Nothing; reply: History };
  "committee.act": { input: Which; reply: Act };
  "documents.list": { input: ListDocuments; reply: DocumentList };
  "documents.read": { input: ReadDocument; reply: DocumentPart };
  "documents.search": { input: SearchDocuments; reply: DocumentHits };
  "documents.query": { input: QueryDocuments; reply: QueryAnswer };
  "documents.save": { input: SaveDocument; reply: SavedDocument };
  "documents.edit": { input: EditDocument; reply: EditedDocument };
  "documents.tidy": { input: TidyDocuments; reply: TidiedDocuments };
  "documents.status": { input: WhoseDocuments; reply: Array<IndexProgress> };
  "documents.preview": { input: PreviewDocument; reply: DocumentPreview };
  "documents.open": { input: OpenDocument; reply: Nothing };
  "documents.answer": { input: ExportDocument; reply: WholeAnswer };
  "documents.export": { input: Export; reply: ExportedDocument };
  "citations.list": { input: ListCitations; reply: Array<CitedStep> };
  "citations.rows": { input: RowsOfFigure; reply: RowsBehind };
  "citations.follow": { input: FollowCitation; reply: Followed };
  "memory.list": { input: Nothing; reply: Array<MemoryItem> };
  "memory.keep": { input: KeepMemory; reply: MemoryKept };
  "memory.edit": { input: EditMemory; reply: Nothing };
  "memory.accept": { input: WhichMemory; reply: Nothing };
  "memory.undo": { input: WhichMemory; reply: Nothing };
  "memory.delete": { input: WhichMemory; reply: Nothing };
  "changes.list": { input: ListChanges; reply: Array<Change> };
  "changes.show": { input: ShowChange; reply: ChangedFiles };
  "changes.diff": { input: DiffFile; reply: FileDiff };
  "changes.undo": { input: UndoChange; reply: UndoReport };
  "changes.redo": { input: UndoChange; reply: UndoReport };
  "changes.agree": { input: AgreeToLoss; reply: Nothing };
  "changes.protection": { input: WhoseProtection; reply: Array<Protection> };
  "files.folders": { input: Nothing; reply: Array<CityFolder> };
  "files.list": { input: ListFolder; reply: FolderListing };
  "files.unread": { input: ListUnread; reply: UnreadFiles };
  "files.search": { input: SearchFiles; reply: FoundFiles };
  "files.turn": { input: FindTurn; reply: ChangeTurn };
  "files.view": { input: ViewDocument; reply: DocumentView };
  "files.boxes": { input: ViewDocument; reply: QuotationBoxes };
  "map.get": { input: Nothing; reply: CityMap };
  "knowledge.list": { input: Nothing; reply: Array<GuideTitle> };
  "knowledge.get": { input: WhichGuide; reply: Guide };
  "knowledge.set": { input: SetGuide; reply: Guide };
  "knowledge.add": { input: AddGuide; reply: Guide };
  "search": { input: SearchFor; reply: SearchResults };
  "adoption.get": { input: Nothing; reply: Adoption };
  "adoption.accept": { input: AcceptFindings; reply: Adoption };
  "adoption.continue": { input: ContinueCommittee; reply: Adoption };
  "routine.list": { input: Nothing; reply: Array<Routine> };
  "routine.set": { input: SetRoutine; reply: Routine };
  "routine.propose": { input: ProposeRoutine; reply: Routine };
  "routine.pause": { input: PauseRoutine; reply: Routine };
  "routine.start": { input: WhichRoutine; reply: Routine };
  "routine.remove": { input: WhichRoutine; reply: Nothing };
  "routine.dismiss": { input: DismissRoutine; reply: Nothing };
  "routine.offers": { input: WhoseOffers; reply: Array<JobOffer> };
  "register.show": { input: WhichRoutine; reply: Register };
  "register.fill": { input: FillRow; reply: RowFilled };
  "register.correct": { input: CorrectCell; reply: RegisterCell };
  "register.save": { input: SaveRegister; reply: ExportedDocument };
  "constitution.get": { input: Nothing; reply: Constitution };
  "constitution.set": { input: SetConstitution; reply: Constitution };
  "amendment.list": { input: ListAmendments; reply: Array<Amendment> };
  "amendment.propose": { input: ProposeAmendment; reply: Amendment };
  "amendment.respond": { input: RespondToAmendment; reply: Amendment };
  "amendment.rule": { input: RuleOnAmendment; reply: Amendment };
  "amendment.reflect": { input: Nothing; reply: Array<Reflection> };
  "handoff.send": { input: SendHandoff; reply: HandoffSummary };
  "handoff.answer": { input: AnswerHandoff; reply: HandoffSummary };
  "handoff.get": { input: WhichHandoff; reply: Handoff };
  "handoff.list": { input: ListHandoffs; reply: Array<HandoffSummary> };
  "note.send": { input: SendNote; reply: CasualNote };
  "note.list": { input: ListNotes; reply: Array<CasualNote> };
  "motion.raise": { input: RaiseMotion; reply: MotionSummary };
  "motion.speak": { input: SpeakOnMotion; reply: MotionSummary };
  "motion.vote": { input: VoteOnMotion; reply: MotionSummary };
  "motion.close": { input: CloseMotion; reply: MotionSummary };
  "motion.skip": { input: WhichMotion; reply: MotionSummary };
  "motion.get": { input: WhichMotion; reply: Motion };
  "motion.list": { input: ListMotions; reply: Array<MotionSummary> };
  "motion.defaults": { input: Nothing; reply: MotionDefaults };
  "motion.defaults.set": { input: SetMotionDefaults; reply: MotionDefaults };
  "road.invite": { input: InviteToRoad; reply: InvitationText };
  "road.connect": { input: ConnectRoad; reply: Road };
  "road.disconnect": { input: WhichRoad; reply: Road };
  "road.trust": { input: TrustRoad; reply: Road };
  "road.list": { input: Nothing; reply: Array<Road> };
  "letter.send": { input: SendLetter; reply: SentLetter };
  "letter.list": { input: ListLetters; reply: Array<Letter> };
  "letter.pass": { input: WhichLetters; reply: SortedLetters };
  "letter.dismiss": { input: WhichLetters; reply: SortedLetters };
  "ledger.status": { input: Nothing; reply: LedgerStatus };
  "ledger.sync": { input: SyncLedger; reply: Nothing };
  "ledger.chronicle": { input: ReadChronicle; reply: Chronicle };
  "ledger.state": { input: Nothing; reply: JsonValue };
  "ledger.report": { input: MakeReport; reply: LedgerReport };
  "ledger.migrate": { input: MigrateLedger; reply: Array<LedgerFilePlan> };
  "ledger.stamp": { input: StampCards; reply: Nothing };
  "repository.list": { input: Nothing; reply: Array<Repository> };
  "repository.set": { input: SetRepository; reply: Repository };
  "worktree.list": { input: Nothing; reply: Array<Workplace> };
  "worktree.get": { input: WhichTask; reply: Workplace };
  "worktree.changes": { input: WhichTask; reply: TaskChanges };
  "worktree.patch": { input: GetPatch; reply: Patch };
  "worktree.compare": { input: CompareDocument; reply: FileDiff };
  "worktree.undo": { input: UndoTask; reply: UndoReport };
  "worktree.redo": { input: UndoTask; reply: UndoReport };
  "worktree.revise": { input: AskForChanges; reply: Workplace };
  "worktree.merge": { input: MergeBranch; reply: Fate };
  "worktree.keep": { input: KeepBranch; reply: Fate };
  "worktree.discard": { input: DiscardBranch; reply: Fate };
  "worktree.push": { input: PushBranch; reply: Fate };
  "worktree.retry": { input: RetryJob; reply: Workplace };
  "reservation.list": { input: Nothing; reply: Array<Reservation> };
  "reservation.add": { input: ReservePaths; reply: Reservation };
  "reservation.release": { input: ReleasePaths; reply: ReleasedPaths };
  "lesson.list": { input: ListLessons; reply: Array<Lesson> };
  "lesson.file": { input: FileLesson; reply: Lesson };
  "lesson.edit": { input: EditLesson; reply: Lesson };
  "guardrail.list": { input: ListLessons; reply: Array<Guardrail> };
  "guardrail.add": { input: AddGuardrail; reply: Guardrail };
  "guardrail.edit": { input: EditGuardrail; reply: Guardrail };
  "guardrail.answer": { input: AnswerGuardrail; reply: Guardrail };
  "task.context": { input: GetPacket; reply: ContextPacket };
  "card.list": { input: Nothing; reply: Array<StampedCard> };
  "card.show": { input: WhichAgent; reply: StampedCard };
  "card.set": { input: SetCard; reply: StampedCard };
  "routing.explain": { input: RouteTask; reply: Routing };
  "routing.apply": { input: RouteTask; reply: Routing };
  "routing.records": { input: Nothing; reply: TrackRecords };
  "routing.set": { input: SetRouting; reply: RoutingSettings };
  "task.open": { input: OpenTask; reply: TaskMoved };
  "task.propose": { input: OpenTask; reply: TaskMoved };
  "task.list": { input: ListTasks; reply: Array<Task> };
  "task.show": { input: WhichTask; reply: Task };
  "task.edit": { input: EditTask; reply: TaskMoved };
  "task.assign": { input: AssignTask; reply: TaskMoved };
  "task.appoint": { input: AssignTask; reply: TaskMoved };
  "task.claim": { input: ClaimTask; reply: TaskMoved };
  "task.review": { input: ReviewPlan; reply: TaskMoved };
  "task.submit": { input: Submit; reply: Submitted };
  "task.check": { input: CheckTask; reply: TaskMoved };
  "task.settle": { input: SettleTask; reply: TaskMoved };
  "task.retry": { input: TaskBecause; reply: TaskMoved };
  "task.abandon": { input: TaskBecause; reply: TaskMoved };
};
