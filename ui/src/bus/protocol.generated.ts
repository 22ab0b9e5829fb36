// Generated from the protocol crate by `./dev generate`. Do not edit.

export const MAX_TEXT_CHARS = 64000;
export const MAX_FRAME_BYTES = 1048576;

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

export type AddAgent = { name: Text, kind?: Kind | null, role?: Slug | null, runtime?: Runtime | null, model?: Text | null, effort?: Text | null, approvals?: Approvals | null, tags: { [key in string]: number }, mounts: Array<NewMount>, };

/**
 * Granting a variable or a server again replaces the earlier one of that name.
 */
export type AddGrant = { agent: Text, grant: Grant, 
/**
 * A variable's value. It goes in the keychain.
 */
value?: Secret | null, };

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
 * Adding a skill again replaces the copy that the agent has.
 */
export type AddSkill = { agent: Text, 
/**
 * A folder or a zip: an absolute path, or one that begins with `~`.
 */
src: string, };

/**
 * An agent as its city's card describes it. The chair is one too, with the slug `seat`.
 */
export type Agent = { name: string, slug: Slug, kind: Kind, role: Slug, runtime: Runtime, model: string | null, effort: string | null, 
/**
 * Unless the owner has chosen: `free` in the cage, and `ask` outside it.
 */
approvals: Approvals | null, 
/**
 * False if the owner has let it out of the cage.
 */
caged: boolean, grants: Array<Grant>, always: Array<Allowance>, 
/**
 * Its own rating, 1 to 5, for each sort of task.
 */
tags: { [key in string]: number }, mounts: Array<Mount>, };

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
limitedUntil: Time | null, name: string, slug: Slug, kind: Kind, role: Slug, runtime: Runtime, model: string | null, effort: string | null, 
/**
 * Unless the owner has chosen: `free` in the cage, and `ask` outside it.
 */
approvals: Approvals | null, 
/**
 * False if the owner has let it out of the cage.
 */
caged: boolean, grants: Array<Grant>, always: Array<Allowance>, 
/**
 * Its own rating, 1 to 5, for each sort of task.
 */
tags: { [key in string]: number }, mounts: Array<Mount>, };

/**
 * An "Always here": one sort of request that is allowed without asking.
 */
export type Allowance = { kind: ToolKind, 
/**
 * The folder, the whole command, the web host or the tool's name.
 */
place: string, };

export type Alongside = { agent: Slug, conversation: ConversationId, };

export type Answer = "allow" | "deny";

export type AnswerChain = { envelopeId: EnvelopeId, 
/**
 * `allow` lets the chain go on. `deny` ends it here.
 */
answer: Answer, };

export type AnswerPermission = { id: PermissionId, answer: Answer, 
/**
 * With `allow`: remember the request's allowance.
 */
always?: boolean | null, };

/**
 * When an agent asks the owner. It never asks to read its mounts or to use a city tool.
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

export type Attachment = { 
/**
 * `mount/path`, as the agent reads and cites it.
 */
path: string, bytes: number, };

export type AttachmentId = string;

export type Audit = { ok: boolean, journals: number, events: number, faults: Array<Fault>, };

export type Authority = "recommend" | "decide" | "execute";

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

/**
 * A folder that holds far more than one agent's work.
 */
export type Breadth = "home" | "disk";

export type Brief = { question: Text, desiredOutcome: Text, context: Note, constraints: List, definitionOfDone: NonEmpty, authority: Authority, participants: Array<Slug>, maxRebuttals: number, deadlineSeconds: number, };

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
hint: string, };

/**
 * News for a client that watches. One that falls behind is disconnected, and reads afresh.
 */
export type BusEvent = { "type": "citiesChanged" } | { "type": "cityChanged" } | { "type": "committeeChanged", deliberationId: DeliberationId, } | { "type": "entry", agent: Slug, conversation: ConversationId, entry: Entry, } | { "type": "entryGrew", agent: Slug, conversation: ConversationId, id: number, revision: number, text: string, } | { "type": "finished", envelopeId: EnvelopeId, outcome: Outcome, } | { "type": "terminal", agent: Slug, revision: number, text: string, } | { "type": "envelope", envelope: Envelope, };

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
as?: string | null, input: JsonValue, };

export type CageKind = "bubblewrap" | "seatbelt" | "none";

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
fix: string | null, };

export type Cancellation = { reason: Text, cancelledBy: Actor, cancelledAt: Time, };

export type Catalogue = { domains: Array<Domain>, roles: Array<Role>, };

/**
 * An envelope at the end of too long a chain of turns. It waits for the owner.
 */
export type Chain = { envelopeId: EnvelopeId, agent: Slug, conversation: ConversationId, depth: number, };

/**
 * What one turn changed.
 */
export type Change = { id: ChangeId, agent: Slug, conversation: ConversationId, startedAt: Time, endedAt: Time, 
/**
 * A folder counts only when nothing inside it does.
 */
files: number, 
/**
 * How many of them have been undone.
 */
undone: number, 
/**
 * The turns that ran in the same folder meanwhile. Some of the files may be their work.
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

export type ChangeKind = "added" | "changed" | "removed";

/**
 * A field that is left out stays as it is.
 */
export type ChangeSettings = { maxAwake?: number | null, stalledAfterSeconds?: number | null, };

export type ChangedFile = { path: string, kind: ChangeKind, item: ItemKind, undo: UndoState, 
/**
 * Sentences on why it is not simply undone.
 */
note: string | null, };

export type ChangedFiles = { change: Change, 
/**
 * At most 500, in the order of their paths.
 */
files: Array<ChangedFile>, };

/**
 * A `mount/path:line` in some evidence, checked by the core against its author's mounts.
 */
export type Citation = { 
/**
 * Exactly as the evidence spells it.
 */
reference: string, found: boolean, 
/**
 * The cited lines as they were then. Empty when not found.
 */
excerpt: string, 
/**
 * Why it was not found, beginning "not found". Empty when found.
 */
problem: string, };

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
 * False when `city.yml` lacks our format version, or has a later one.
 */
writable: boolean, };

export type CityActivity = { id: CityId, name: string, paused: boolean, 
/**
 * Whether a turn is running, or will begin with no word from the owner.
 */
working: boolean, };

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

export type Closure = { summary: Text, learnings: List, followups: List, 
/**
 * False when the owner accepted a decision that failed its check.
 */
verified: boolean, closedBy: Actor, closedAt: Time, };

/**
 * What kind of thing went wrong. Programs match on this, never on the message.
 */
export type Code = "invalid_input" | "too_large" | "unknown_command" | "unauthenticated" | "forbidden" | "not_found" | "conflict" | "wrong_state" | "sealed" | "read_only" | "damaged" | "unread" | "runtime_missing" | "signed_out" | "too_old" | "rate_limited" | "cage_failed" | "no_keychain" | "runtime_failed" | "unavailable" | "io" | "internal";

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

/**
 * One of an agent's conversations: `chat:NAME`, `committee:ID` or `task:ID`.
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
 * Who answers for the result.
 */
owner: Text, 
/**
 * The slug of the agent that carries it out. The default is `seat`.
 */
executor?: Text | null, 
/**
 * The slug of the agent that checks it, or `seat`. Never the executor.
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
dissent: List, };

export type Decision = { id: DecisionId, outcome: Text, rationale: Text, owner: Text, executor: Slug, verifier: Slug, verificationQuestion: Text, selectedEvidence: NonEmpty, citations: Array<Citation>, decisiveContributors: Array<Slug>, rejectedOptions: List, dissent: List, reopenIf: NonEmpty, decidedBy: Actor, decidedAt: Time, 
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

export type DiffFile = { changeId: ChangeId, path: string, };

export type DiffPassage = { 
/**
 * Such as `line 7`, `paragraph 12` or `Costs!B4`.
 */
place: string, before: string | null, after: string | null, };

/**
 * A unit of `units.yml`, with the agents that `parcels.yml` puts in it.
 */
export type District = { id: string, name: string, 
/**
 * `#rrggbb`.
 */
colour: string, agents: Array<Slug>, };

export type DocumentHit = { path: string, place: string, excerpt: string, };

export type DocumentHits = { 
/**
 * Those that hold the words in order come first.
 */
hits: Array<DocumentHit>, 
/**
 * Whether there are more hits than these.
 */
more: boolean, 
/**
 * False while the index is still being built.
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
notes: Array<string>, };

export type DocumentPreview = { path: string, 
/**
 * Where the file is on this computer.
 */
file: string, passages: Array<PreviewPassage>, notes: Array<string>, };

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

export type EntryBody = { "type": "received", from: Actor, kind: EnvelopeKind, text: string, attachments?: Array<Attachment>, } | { "type": "said", text: string, } | { "type": "tool", kind: ToolKind, title: string, status: ToolStatus, } | { "type": "committee", deliberationId: DeliberationId, } | { "type": "changed", changeId: ChangeId, files: number, undone: number, } | { "type": "notice", text: string, } | { "type": "failed", error: BusError, };

export type Envelope = { id: EnvelopeId, kind: EnvelopeKind, from: Actor, to: Slug, conversation: ConversationId, deliberationId: DeliberationId | null, sentAt: Time, 
/**
 * What is wanted, in the words that a launched agent gets as its prompt.
 */
text: string, };

export type EnvelopeId = string;

export type EnvelopeKind = "question" | "answer" | "committee.assignment" | "committee.position_received" | "committee.positions_ready" | "committee.synthesis" | "committee.floor.requested" | "committee.floor.granted" | "committee.floor.denied" | "committee.floor.revoked" | "committee.floor.quiet" | "committee.reply.received" | "committee.reply.heard" | "task.assigned" | "committee.verification.assigned" | "committee.verification.passed" | "committee.verification.failed" | "committee.overdue" | "committee.closed" | "committee.cancelled";

export type ExportDocument = { source: ExportSource, 
/**
 * An absolute path to write to. A file that is there is replaced only with `replace`.
 */
to?: string | null, replace?: boolean | null, };

export type ExportSource = { "type": "act", deliberationId: DeliberationId, } | { "type": "answer", agent: Text, conversation: ConversationId | null, id: number | null, };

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
 * The body of an HTTP refusal, and what `--json` prints for a failure.
 */
export type Failure = { error: BusError, };

/**
 * A file that cannot be trusted or read. It is left as it is.
 */
export type Fault = { path: string, line: number | null, message: string, };

export type FileDiff = { differences: Array<DiffPassage>, 
/**
 * How many more differences there are.
 */
more: number, 
/**
 * What the differences do not show.
 */
notes: Array<string>, };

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

export type FoundDecision = { deliberationId: DeliberationId, question: Text, status: Status, updatedAt: Time, excerpt: Highlight, };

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

export type GetIcon = { 
/**
 * Its side in pixels, from 16 to 1024. 256 unless given.
 */
size?: number | null, };

export type GetUsage = { 
/**
 * Today and the days before it: 30 unless given.
 */
days?: number | null, };

/**
 * Something from outside the cage that one agent may use.
 */
export type Grant = { "type": "variable", name: string, } | { "type": "folder", path: string, } | { "type": "socket", path: string, } | { "type": "server", name: Slug, command: string, };

export type GrantFloor = { 
/**
 * Not needed in its conversation.
 */
deliberationId?: DeliberationId | null, requestId: FloorId, };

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

/**
 * A match and what stands around it, as plain text on one line.
 */
export type Highlight = { before: string, found: string, after: string, };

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
problem: string | null, };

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

export type ItemKind = "file" | "folder" | "link";

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

/**
 * The sort of work that an agent does. It grants no authority.
 */
export type Kind = "code" | "knowledge" | "coordinator";

/**
 * Why a step was not taken in time.
 */
export type Lapse = "deadline" | "no_call" | "failed" | "stopped" | "removed";

/**
 * A list of texts with no repeats. One text on its own is read as a list of one.
 */
export type List = Array<Text>;

export type ListAgents = { 
/**
 * The owner's card, for callers that name it. It must be this city's.
 */
card?: string | null, };

export type ListChanges = { 
/**
 * Only this agent's.
 */
agent?: Text | null, 
/**
 * Only those made in this conversation.
 */
conversation?: ConversationId | null, };

export type ListCities = { 
/**
 * List the archived cities instead.
 */
archived?: boolean | null, 
/**
 * Also list demo cities.
 */
demos?: boolean | null, };

export type ListDocuments = { agent?: Text | null, 
/**
 * Only below this mount/folder.
 */
path?: Text | null, part?: number | null, };

export type ListSkills = { 
/**
 * Every agent unless given.
 */
agent?: Text | null, };

export type ListedFile = { path: string, 
/**
 * Why its text cannot be read, where that is known.
 */
unread?: string, };

export type LogEnd = { path: string, 
/**
 * Oldest first.
 */
lines: Array<string>, };

export type Model = { id: string, name: string, 
/**
 * Whether the runtime uses it when none is chosen.
 */
default: boolean, 
/**
 * The levels of effort that it takes, if any.
 */
efforts: Array<string>, };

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

export type NeedSubject = { "type": "permission", permission: Permission, } | { "type": "chain", chain: Chain, } | { "type": "committee", committee: Summary, } | { "type": "budget" } | { "type": "stall", agent: Slug, } | { "type": "failure", agent: Slug, error: BusError, } | { "type": "fault", fault: Fault, } | { "type": "unreachable", error: BusError, };

export type NewMount = { 
/**
 * An absolute path, or one that begins with `~`.
 */
src: string, name?: Text | null, access?: Access | null, };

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
parent?: DeliberationId | null, };

export type OpenBrowser = { city?: CityId | null, };

export type OpenDocument = { agent: Text, 
/**
 * A citation or a path.
 */
reference: Text, 
/**
 * Show the folder that holds it instead.
 */
folder?: boolean | null, };

/**
 * How far an envelope has come.
 */
export type Outcome = { "state": "queued" } | { "state": "running" } | { "state": "done", text: string, } | { "state": "stopped" } | { "state": "failed", error: BusError, };

/**
 * All that the Hall shows of a city at a glance.
 */
export type Overview = { city: City, seat: AgentStatus, agents: Array<AgentStatus>, 
/**
 * Committees that are neither closed nor cancelled, newest first.
 */
committees: Array<Summary>, permissions: Array<Permission>, faults: Array<Fault>, paused: Pause | null, budget: BudgetStatus, chains: Array<Chain>, 
/**
 * Null until the first launch or `cage.check`.
 */
cage: CageStatus | null, };

export type PastDecision = { deliberationId: DeliberationId, question: Text, outcome: Text, result: Verdict | null, decisiveContributors: Array<Slug>, reopenIf: NonEmpty, decidedAt: Time, };

/**
 * Why no turn starts in a city.
 */
export type Pause = "owner" | "budget";

/**
 * An agent waits for the owner's leave to do something.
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
 * What "Always here" would allow from now on, where it is offered.
 */
allowance: Allowance | null, askedAt: Time, };

export type PermissionId = string;

export type PickRuntime = { runtime: Runtime, 
/**
 * Its program. Without one, it is searched for again.
 */
path?: string | null, };

export type Position = { stance: Stance, recommendation: Note, 
/**
 * Why the member abstained.
 */
reason: Note, evidence: List, onlyICanSee: List, citations: Array<Citation>, expectedImpact: Note, visibleWhen: Note, withdrawIf: Note, risks: List, unknowns: List, submittedAt: Time, };

export type Presence = "asleep" | "queued" | "working" | "stalled" | "limited" | "paused" | "needs_you" | "trouble" | "external";

export type PreviewDocument = { agent: Text, 
/**
 * A citation, or a path alone for the start of the file.
 */
reference: Text, };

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

/**
 * How far a checkpoint would cover a write mount.
 */
export type Protection = { mount: Slug, protected: boolean, 
/**
 * Sentences on why it is not, or on the files that are left out.
 */
notes: Array<string>, };

/**
 * A message that the owner sent while the agent was busy. It becomes an entry when its turn
 * begins, and can be taken back until then.
 */
export type QueuedMessage = { envelopeId: EnvelopeId, text: string, attachments: Array<Attachment>, };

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
 * Read the part with this place, such as `page 3`.
 */
place?: Text | null, };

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
 * The slug of the new verifier.
 */
verifier?: Text | null, 
/**
 * The slug of the new executor, while the work is not yet submitted.
 */
executor?: Text | null, reason: Text, };

export type RemoveAllowance = { agent: Text, allowance: Allowance, };

export type RemoveGrant = { agent: Text, grant: Grant, };

export type RemoveMount = { agent: Text, name: Text, };

export type RemoveSkill = { agent: Text, name: Text, };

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

export type ResizeTerminal = { agent: Text, columns: number, rows: number, };

export type Respond = { 
/**
 * Not needed in its conversation.
 */
deliberationId?: DeliberationId | null, stance: Stance, 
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
 * Facts from your own folders that the others probably lack.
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

export type Reveal = { 
/**
 * Why collection ended early. Empty when everyone answered.
 */
reason: Note, missing: Array<Slug>, revealedAt: Time, };

export type Role = { id: Slug, name: string, summary: string, };

export type Round = { synthesis: Synthesis | null, floor: Floor, replanReason: Text, replannedBy: Actor, replannedAt: Time, };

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
 * The runtime's own list.
 */
models: Array<Model>, 
/**
 * The command line that signs in.
 */
signIn: string, checkedAt: Time | null, };

export type SaveDocument = { agent?: Text | null, 
/**
 * mount/path
 */
path: Text, markdown?: Text | null, 
/**
 * The header row first.
 */
rows?: Array<Array<JsonValue>> | null, 
/**
 * Make cells that begin with = formulas.
 */
formulas?: boolean | null, 
/**
 * Replace an existing file.
 */
replace?: boolean | null, };

export type SavedDocument = { path: string, bytes: number, };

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
 * Words that must all appear.
 */
text: Text, 
/**
 * Only below this mount/folder.
 */
path?: Text | null, 
/**
 * At most this many hits: 20 unless given, and at most 200.
 */
limit?: number | null, };

export type SearchFor = { 
/**
 * Words that must all be there, in any order. Case and accents are ignored.
 */
text: Text, 
/**
 * Both unless given.
 */
only?: SearchScope | null, 
/**
 * At most this many in each list: 20 unless given, and never more than 1,000.
 */
limit?: number | null, };

/**
 * Each list is newest first.
 */
export type SearchResults = { decisions: Array<FoundDecision>, messages: Array<FoundMessage>, 
/**
 * Whether the limit left any out.
 */
more: boolean, };

export type SearchScope = "decisions" | "conversations";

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

export type Sent = { envelopeId: EnvelopeId, agent: Slug, conversation: ConversationId, 
/**
 * What the sender should do now.
 */
next: string, };

/**
 * A field that is left out stays as it is. Zero lifts a limit, but not `depth`.
 */
export type SetBudget = { turns?: number | null, tokens?: number | null, cost?: number | null, depth?: number | null, };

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
key?: Secret | null, };

/**
 * A field that is left out stays as it is.
 */
export type SetSeat = { runtime?: Runtime | null, role?: Slug | null, domain?: Slug | null, 
/**
 * Empty for the runtime's own choice.
 */
model?: Note | null, 
/**
 * Empty for the runtime's own choice.
 */
effort?: Note | null, approvals?: Approvals | null, caged?: boolean | null, };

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

export type Stance = "support" | "oppose" | "conditional" | "abstain";

export type StartConversation = { agent: Text, name?: Text | null, };

export type StartDemo = { 
/**
 * Play without the pauses that let a person follow.
 */
fast?: boolean | null, };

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
 * What you did, and anything that you could not do.
 */
summary: Text, 
/**
 * Each file that you made or changed, as mount/path. The verifier may read those mounts.
 */
files: List, 
/**
 * Why you hold it done. Cite files as mount/path:line.
 */
evidence: List, };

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

export type Synthesis = { summary: Text, agreements: List, conflicts: List, unknowns: List, missing: Array<Slug>, proceedWithout: Note, publishedBy: Actor, publishedAt: Time, };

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
 * Why you go on without missing members. The default is the reason given to reveal.
 */
proceedWithout: Note, };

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
owner: Slug, 
/**
 * What must be true when it is done.
 */
done: List, deliberationId: DeliberationId | null, decisionId: DecisionId | null, submission: Submission | null, 
/**
 * The verdict with which it was settled.
 */
result: Verdict | null, openedAt: Time, updatedAt: Time, };

export type TaskId = string;

export type TaskStatus = "open" | "submitted" | "settled" | "abandoned";

export type TellSignIn = { runtime: Runtime, text: Secret, };

/**
 * A [`Note`] that is not empty.
 */
export type Text = string;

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
path?: string | null, };

/**
 * What one call of undo did.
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

/**
 * A field that is left out stays as it is.
 */
export type UpdateAgent = { agent: Text, name?: Text | null, kind?: Kind | null, role?: Slug | null, runtime?: Runtime | null, 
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

export type Verification = { result: Verdict, evidence: NonEmpty, citations: Array<Citation>, checks: NonEmpty, residualRisks: List, verifiedBy: Actor, verifiedAt: Time, };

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
checks: NonEmpty, residualRisks: List, };

export type Welcome = { actor: Actor, 
/**
 * Whether the core launched this agent, and so brings it its envelopes.
 */
launched: boolean, version: string, };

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

export type WhoseConversations = { agent: Text, };

export type WhoseDocuments = { agent: Text, };

export type WhoseProtection = { agent: Text, };

/**
 * A message that was taken back, ready to be sent again.
 */
export type WithdrawnMessage = { attachments: Array<StagedAttachment>, };

export type Commands = {
  "core.status": { input: Nothing; reply: CoreStatus };
  "core.stop": { input: StopCore; reply: Nothing };
  "core.browser": { input: OpenBrowser; reply: BrowserAddress };
  "catalogue": { input: Nothing; reply: Catalogue };
  "runtimes.list": { input: Nothing; reply: Array<RuntimeStatus> };
  "runtimes.check": { input: WhichRuntime; reply: RuntimeStatus };
  "runtimes.pick": { input: PickRuntime; reply: RuntimeStatus };
  "runtimes.key": { input: SetKey; reply: RuntimeStatus };
  "runtimes.install": { input: WhichRuntime; reply: RuntimeStatus };
  "installs.list": { input: Nothing; reply: Array<Installing> };
  "installs.cancel": { input: WhichRuntime; reply: Nothing };
  "signin.start": { input: WhichRuntime; reply: SignIn };
  "signin.read": { input: ReadSignIn; reply: SignIn };
  "signin.answer": { input: TellSignIn; reply: Nothing };
  "signin.type": { input: TellSignIn; reply: Nothing };
  "signin.cancel": { input: WhichRuntime; reply: Nothing };
  "cage.check": { input: Nothing; reply: CageStatus };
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
  "drafts.get": { input: WhichDraft; reply: JsonValue };
  "drafts.set": { input: SetDraft; reply: Nothing };
  "inbox.get": { input: Nothing; reply: Inbox };
  "away.get": { input: Nothing; reply: Away | null };
  "away.seen": { input: Nothing; reply: Nothing };
  "core.log": { input: Nothing; reply: LogEnd };
  "icon.get": { input: GetIcon; reply: CityIcon };
  "icon.set": { input: SetIcon; reply: Nothing };
  "shortcuts.list": { input: Nothing; reply: Array<Shortcut> };
  "shortcuts.make": { input: WhichShortcut; reply: Array<Shortcut> };
  "shortcuts.remove": { input: WhichShortcut; reply: Array<Shortcut> };
  "cities.current": { input: Nothing; reply: City };
  "cities.rename": { input: CityName; reply: City };
  "city.status": { input: Nothing; reply: Overview };
  "city.verify": { input: Nothing; reply: Audit };
  "city.pause": { input: Nothing; reply: Nothing };
  "city.resume": { input: Nothing; reply: Nothing };
  "usage.get": { input: GetUsage; reply: Usage };
  "budget.set": { input: SetBudget; reply: BudgetStatus };
  "chain.answer": { input: AnswerChain; reply: Nothing };
  "seat.set": { input: SetSeat; reply: Agent };
  "agents.add": { input: AddAgent; reply: Agent };
  "agents.list": { input: ListAgents; reply: Array<Agent> };
  "agents.update": { input: UpdateAgent; reply: Agent };
  "agents.remove": { input: WhichAgent; reply: Agent };
  "agents.mount": { input: AddMount; reply: Mount };
  "agents.mounts": { input: WhichAgent; reply: Array<Mount> };
  "agents.unmount": { input: RemoveMount; reply: Mount };
  "agents.token": { input: WhichAgent; reply: Token };
  "agents.grant": { input: AddGrant; reply: Agent };
  "agents.revoke": { input: RemoveGrant; reply: Agent };
  "agents.forget": { input: RemoveAllowance; reply: Agent };
  "agents.stop": { input: WhichAgent; reply: Nothing };
  "agents.retry": { input: WhichAgent; reply: Nothing };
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
  "committee.list": { input: Nothing; reply: Array<Summary> };
  "committee.history": { input: Nothing; reply: History };
  "committee.act": { input: Which; reply: Act };
  "task.list": { input: Nothing; reply: Array<Task> };
  "task.show": { input: WhichTask; reply: Task };
  "task.submit": { input: Submit; reply: Moved };
  "documents.list": { input: ListDocuments; reply: DocumentList };
  "documents.read": { input: ReadDocument; reply: DocumentPart };
  "documents.search": { input: SearchDocuments; reply: DocumentHits };
  "documents.save": { input: SaveDocument; reply: SavedDocument };
  "documents.status": { input: WhoseDocuments; reply: Array<IndexProgress> };
  "documents.preview": { input: PreviewDocument; reply: DocumentPreview };
  "documents.open": { input: OpenDocument; reply: Nothing };
  "documents.export": { input: ExportDocument; reply: ExportedDocument };
  "changes.list": { input: ListChanges; reply: Array<Change> };
  "changes.show": { input: ShowChange; reply: ChangedFiles };
  "changes.diff": { input: DiffFile; reply: FileDiff };
  "changes.undo": { input: UndoChange; reply: UndoReport };
  "changes.protection": { input: WhoseProtection; reply: Array<Protection> };
  "map.get": { input: Nothing; reply: CityMap };
  "knowledge.list": { input: Nothing; reply: Array<GuideTitle> };
  "knowledge.get": { input: WhichGuide; reply: Guide };
  "knowledge.set": { input: SetGuide; reply: Guide };
  "knowledge.add": { input: AddGuide; reply: Guide };
  "search": { input: SearchFor; reply: SearchResults };
};
