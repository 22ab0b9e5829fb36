//! The list of commands.
//!
//! To add one: give it a line here, handle its variant in the core (which fails to compile until
//! you do), and run `./dev generate`. Its comment is the description of its MCP tool.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::{
    Actor, Code, Error, Nothing, Result,
    agent::{self, Agent, Mount, Token, WhichAgent},
    city::{self, City, CityName},
    committee::{self, Because, Moved, Which},
    conversation::{self, Envelope, Outcome},
    leave,
    machine::{self, RuntimeStatus},
    skill::{self, Skill},
    task::{self, Task},
    terminal,
    text::TOO_LONG,
    typescript::Bindings,
    usage,
};

/// A command, as a type: `client.call::<CitiesList>(&input)`.
pub trait Command {
    const NAME: &'static str;
    type Input: Serialize + DeserializeOwned;
    type Reply: Serialize + DeserializeOwned;
}

/// Who may call a command. No kind or role appears here: neither grants anything.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Who {
    Owner,
    /// The seat, or the owner.
    Chair,
    /// Any agent but the seat.
    Member,
    /// An agent that ends its own turns: one that is `external`, or runs in a terminal.
    External,
    Anyone,
}

impl Who {
    pub fn admits(self, actor: &Actor, launched: bool) -> bool {
        match self {
            Self::Owner => *actor == Actor::Owner,
            Self::Chair => actor.may_chair(),
            Self::Member => actor.agent().is_some_and(|slug| !slug.is_seat()),
            Self::External => actor.agent().is_some() && !launched,
            Self::Anyone => true,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Declaration {
    pub name: &'static str,
    pub who: Who,
    /// Whether one city's writer answers it.
    pub concerns_city: bool,
    /// The name of its MCP tool, if it has one.
    pub tool: Option<&'static str>,
    about: &'static [&'static str],
    schema: fn() -> Map<String, Value>,
}

impl Declaration {
    pub fn find(name: &str) -> Result<&'static Self> {
        ALL.iter().find(|command| command.name == name).ok_or_else(|| unknown(name))
    }

    pub fn about(&self) -> String {
        self.about.concat().trim().to_owned()
    }

    /// The JSON Schema of its input, with no references in it.
    pub fn schema(&self) -> Map<String, Value> {
        (self.schema)()
    }
}

fn schema_of<T: JsonSchema>() -> Map<String, Value> {
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    let mut schema = std::mem::take(schema.ensure_object());
    schema.entry("properties").or_insert_with(|| Map::new().into());
    schema
}

fn unknown(name: &str) -> Error {
    let name: String = name.chars().take(80).collect();
    Error::new(
        Code::UnknownCommand,
        format!("There is no command `{name}`."),
        "Check its spelling. If it is new, update City Hall.",
    )
}

/// Reads a command's input. A refusal names the field at fault.
pub fn read_input<T: DeserializeOwned>(input: Value) -> Result<T> {
    let input = if input.is_null() { Map::new().into() } else { input };
    serde_path_to_error::deserialize(input).map_err(|error| {
        let cause: String = error.inner().to_string().chars().take(600).collect();
        let field = match error.path().to_string().as_str() {
            "." => "The input".to_owned(),
            path => format!("`{}`", path.chars().take(80).collect::<String>()),
        };
        let (code, hint) = if cause.starts_with(TOO_LONG) {
            (Code::TooLarge, "Shorten it, or put the long part in a file and name that file.")
        } else {
            (Code::InvalidInput, "Correct that field and send it again.")
        };
        Error::new(code, format!("{field} was refused: {cause}."), hint)
    })
}

macro_rules! commands {
    ($(
        $(#[$group_doc:meta])*
        $group:ident {$(
            $(#[doc = $doc:literal])*
            $command:ident $name:literal ($input:ty) -> $reply:ty, $who:ident $(, tool $tool:literal)?;
        )*}
    )*) => {
        $($(
            $(#[doc = $doc])*
            #[derive(Debug)]
            pub enum $command {}

            impl Command for $command {
                const NAME: &'static str = $name;
                type Input = $input;
                type Reply = $reply;
            }
        )*)*

        $(
            $(#[$group_doc])*
            #[derive(Debug, Clone)]
            pub enum $group {
                $($command($input, Returns<$reply>),)*
            }
        )*

        /// A command with its input, read and checked.
        #[derive(Debug, Clone)]
        pub enum Call {
            $($group(Box<$group>),)*
        }

        impl Call {
            pub fn read(name: &str, input: Value) -> Result<Self> {
                match name {
                    $($($name => {
                        let call = $group::$command(read_input(input)?, Returns(Default::default()));
                        Ok(Self::$group(Box::new(call)))
                    })*)*
                    _ => Err(unknown(name)),
                }
            }
        }

        pub const ALL: &[Declaration] = &[$($(
            Declaration {
                name: $name,
                who: Who::$who,
                concerns_city: commands!(@concerns_city $group),
                tool: commands!(@tool $($tool)?),
                about: &[$($doc),*],
                schema: schema_of::<$input>,
            },
        )*)*];

        pub(crate) fn declare_all(bindings: &mut Bindings) {
            $($(bindings.command::<$input, $reply>($name);)*)*
        }
    };
    (@concerns_city HomeCall) => { false };
    (@concerns_city CityCall) => { true };
    (@tool) => { None };
    (@tool $tool:literal) => { Some($tool) };
}

/// Holds a handler to the reply that its command declares.
#[derive(Debug, Clone)]
pub struct Returns<T>(std::marker::PhantomData<T>);

impl<T: Serialize> Returns<T> {
    pub fn with(self, reply: T) -> Result<Value> {
        serde_json::to_value(reply).map_err(Error::internal)
    }
}

commands! {
    /// Commands that the core answers for the whole home folder.
    HomeCall {
        /// Say whether the core runs, and as which process.
        CoreStatus "core.status" (Nothing) -> city::CoreStatus, Owner;
        /// Stop the core. Unfinished turns are delivered again when it next starts.
        CoreStop "core.stop" (city::StopCore) -> Nothing, Owner;
        /// Give an address that opens the Hall in a browser, once.
        CoreBrowser "core.browser" (city::OpenBrowser) -> city::BrowserAddress, Owner;
        /// List the domains and roles that City Hall ships.
        Catalogue "catalogue" (Nothing) -> city::Catalogue, Owner;
        /// List the named runtimes: where each is installed, and what its last check found.
        RuntimesList "runtimes.list" (Nothing) -> Vec<RuntimeStatus>, Owner;
        /// Run a runtime, with no model call, to learn its version, account and models.
        RuntimesCheck "runtimes.check" (machine::WhichRuntime) -> RuntimeStatus, Owner;
        /// Say where a runtime's program is, and check it.
        RuntimesPick "runtimes.pick" (machine::PickRuntime) -> RuntimeStatus, Owner;
        /// Give a runtime an API key to use in place of its sign-in, or take it away, and check it.
        RuntimesKey "runtimes.key" (machine::SetKey) -> RuntimeStatus, Owner;
        /// Try the cage afresh, and say which is in force.
        CageCheck "cage.check" (Nothing) -> machine::CageStatus, Owner;
        /// Say where secrets are kept, and whether that works.
        SecretsCheck "secrets.check" (Nothing) -> machine::SecretsStatus, Owner;
        /// Show the settings that hold for all cities.
        SettingsGet "settings.get" (Nothing) -> machine::Settings, Owner;
        /// Change the settings that hold for all cities.
        SettingsSet "settings.set" (machine::ChangeSettings) -> machine::Settings, Owner;
        /// Create a city. The first one becomes the selected city.
        CitiesCreate "cities.create" (city::CreateCity) -> City, Owner;
        /// List the owner's cities.
        CitiesList "cities.list" (city::ListCities) -> Vec<City>, Owner;
        /// Make the request's city the selected one.
        CitiesUse "cities.use" (Nothing) -> City, Owner;
        /// Move the request's city to the backups. A demo city is thrown away.
        CitiesArchive "cities.archive" (Nothing) -> City, Owner;
        /// Bring an archived city back.
        CitiesRestore "cities.restore" (CityName) -> City, Owner;
        /// Make a throw-away city of scripted agents, and put a question to its chair.
        DemoStart "demo.start" (city::StartDemo) -> City, Owner;
    }

    /// Commands that one city's writer answers.
    CityCall {
        /// Describe the request's city.
        CitiesCurrent "cities.current" (Nothing) -> City, Anyone;
        /// Give the city another name. Its id, slug and folder stay.
        CitiesRename "cities.rename" (CityName) -> City, Owner;
        /// Show who is doing what, and what waits for the owner.
        CityStatus "city.status" (Nothing) -> city::Overview, Owner;
        /// Check every journal and the card.
        CityVerify "city.verify" (Nothing) -> city::Audit, Owner;
        /// Stop every turn, and start none until the city is resumed. No envelope is lost.
        CityPause "city.pause" (Nothing) -> Nothing, Owner;
        /// End a pause. If today's budget is spent, allow as much again.
        CityResume "city.resume" (Nothing) -> Nothing, Owner;
        /// Show what has been used, by agent, committee and day.
        UsageGet "usage.get" (usage::GetUsage) -> usage::Usage, Owner;
        /// Change the city's daily budget.
        BudgetSet "budget.set" (usage::SetBudget) -> usage::BudgetStatus, Owner;
        /// Let a chain of turns that has reached the depth limit go on, or end it.
        ChainAnswer "chain.answer" (usage::AnswerChain) -> Nothing, Owner;
        /// Set the chair's runtime, role or model, or the city's domain.
        SeatSet "seat.set" (agent::SetSeat) -> Agent, Owner;

        /// Add an agent, with its first mounts.
        AgentsAdd "agents.add" (agent::AddAgent) -> Agent, Owner;
        /// List the city's agents, with each one's role and folders.
        AgentsList "agents.list" (agent::ListAgents) -> Vec<Agent>, Chair, tool "agents_list";
        /// Change an agent. Its slug stays.
        AgentsUpdate "agents.update" (agent::UpdateAgent) -> Agent, Owner;
        /// Move an agent to the backups. What it had mounted is not touched.
        AgentsRemove "agents.remove" (WhichAgent) -> Agent, Owner;
        /// Give an agent a folder or a file.
        AgentsMount "agents.mount" (agent::AddMount) -> Mount, Owner;
        /// List an agent's mounts.
        AgentsMounts "agents.mounts" (WhichAgent) -> Vec<Mount>, Owner;
        /// Take a mount away. Its target is not touched.
        AgentsUnmount "agents.unmount" (agent::RemoveMount) -> Mount, Owner;
        /// Give the token of an `external` agent.
        AgentsToken "agents.token" (WhichAgent) -> Token, Owner;
        /// Let an agent use a variable, folder, socket or MCP server from outside its cage.
        AgentsGrant "agents.grant" (leave::AddGrant) -> Agent, Owner;
        /// Take a grant away.
        AgentsRevoke "agents.revoke" (leave::RemoveGrant) -> Agent, Owner;
        /// Take an "Always here" away.
        AgentsForget "agents.forget" (leave::RemoveAllowance) -> Agent, Owner;
        /// Stop an agent's running turn.
        AgentsStop "agents.stop" (WhichAgent) -> Nothing, Owner;
        /// Deliver again what an agent's failed turns were sent.
        AgentsRetry "agents.retry" (WhichAgent) -> Nothing, Owner;

        /// List the skills that agents were given, and those that lie in their mounts.
        SkillsList "skills.list" (skill::ListSkills) -> Vec<Skill>, Owner;
        /// Give an agent a copy of a skill.
        SkillsAdd "skills.add" (skill::AddSkill) -> Skill, Owner;
        /// Take a skill away. What it was copied from is not touched.
        SkillsRemove "skills.remove" (skill::RemoveSkill) -> Skill, Owner;

        /// Read a terminal agent's screen.
        TerminalRead "terminal.read" (WhichAgent) -> terminal::Screen, Owner;
        /// Type into a terminal agent's program.
        TerminalType "terminal.type" (terminal::TypeKeys) -> Nothing, Owner;
        /// Tell a terminal agent's program the size of its screen.
        TerminalResize "terminal.resize" (terminal::ResizeTerminal) -> Nothing, Owner;

        /// Ask one agent. Then end your turn: its answer wakes you.
        Ask "ask" (conversation::Ask) -> conversation::Sent, Chair, tool "ask_agent";
        /// Say how far one of the owner's questions has come.
        AskOutcome "ask.outcome" (conversation::WhichEnvelope) -> Outcome, Owner;
        /// Read the end of a conversation.
        ConversationRead "conversation.read" (conversation::ReadConversation) -> conversation::Transcript, Owner;
        /// Allow or deny what an agent asked to do.
        PermissionAnswer "permission.answer" (city::AnswerPermission) -> Nothing, Owner;
        /// Read your unfinished envelopes, oldest first. Reading removes nothing.
        MailboxRead "mailbox.read" (Nothing) -> Vec<Envelope>, External, tool "mailbox_read";
        /// Finish an envelope, answering it if it is a question. One that asks for a committee
        /// step is finished by taking that step.
        MailboxFinish "mailbox.finish" (conversation::FinishEnvelope) -> Nothing, External, tool "mailbox_finish";

        /// Open a committee. Do so only when specialised evidence can change the decision.
        CommitteeOpen "committee.open" (committee::Open) -> Moved, Chair, tool "committee_open";
        /// Give your position, once. It is sealed until the reveal, and final.
        CommitteeRespond "committee.respond" (committee::Respond) -> Moved, Member, tool "committee_respond";
        /// End collection early and reveal the positions given so far.
        CommitteeReveal "committee.reveal" (Because) -> Moved, Chair, tool "committee_reveal";
        /// Publish your comparison of the revealed positions, which opens the floor.
        CommitteeSynthesize "committee.synthesize" (committee::Synthesize) -> Moved, Chair, tool "committee_synthesize";
        /// Ask for one turn on the floor, to say something that could change the decision.
        CommitteeFloorRequest "committee.floor.request" (committee::RequestFloor) -> Moved, Member, tool "committee_floor_request";
        /// Say that you have nothing to add.
        CommitteeFloorPass "committee.floor.pass" (Which) -> Moved, Member, tool "committee_floor_pass";
        /// Give the floor to a member that asked, for one reply.
        CommitteeFloorGrant "committee.floor.grant" (committee::GrantFloor) -> Moved, Chair, tool "committee_floor_grant";
        /// Refuse a request for the floor.
        CommitteeFloorDeny "committee.floor.deny" (committee::DenyFloor) -> Moved, Chair, tool "committee_floor_deny";
        /// Take the floor back from a member that has not spoken.
        CommitteeFloorRevoke "committee.floor.revoke" (Because) -> Moved, Chair, tool "committee_floor_revoke";
        /// Speak your one reply, while you hold the floor.
        CommitteeReply "committee.reply" (committee::Speak) -> Moved, Member, tool "committee_reply";
        /// Record the decision, with who carries it out and who checks it.
        CommitteeDecide "committee.decide" (committee::Decide) -> Moved, Chair, tool "committee_decide";
        /// Give your one verdict, as the verifier.
        CommitteeVerify "committee.verify" (committee::Verify) -> Moved, Anyone, tool "committee_verify";
        /// Name another verifier or executor.
        CommitteeReassign "committee.reassign" (committee::Reassign) -> Moved, Chair, tool "committee_reassign";
        /// Ask again everyone who is overdue, with a new deadline.
        CommitteeRemind "committee.remind" (Which) -> Moved, Chair, tool "committee_remind";
        /// After a failed verification, go back to the positions for a new synthesis.
        CommitteeReplan "committee.replan" (Because) -> Moved, Chair, tool "committee_replan";
        /// Close a verified committee.
        CommitteeClose "committee.close" (committee::Close) -> Moved, Chair, tool "committee_close";
        /// End a committee with no result.
        CommitteeCancel "committee.cancel" (Because) -> Moved, Chair, tool "committee_cancel";
        /// Start a linked committee, because a closed one's reopen condition came true.
        CommitteeReopen "committee.reopen" (committee::Reopen) -> Moved, Chair, tool "committee_reopen";
        /// Take a committee's chair, or hand it back to the seat.
        CommitteeChair "committee.chair" (committee::TakeChair) -> Moved, Owner;
        /// Show a committee's record so far. Sealed positions are not in it.
        CommitteeGet "committee.get" (Which) -> committee::Deliberation, Anyone, tool "committee_show";
        /// List the committees that you may see, newest first.
        CommitteeList "committee.list" (Nothing) -> Vec<committee::Summary>, Anyone, tool "committee_list";
        /// Show the last eight decisions, and whose evidence was decisive.
        CommitteeHistory "committee.history" (Nothing) -> committee::History, Chair, tool "committee_history";
        /// Give a committee's act, as Markdown.
        CommitteeAct "committee.act" (Which) -> committee::Act, Anyone;

        /// List the tasks that you may see, newest first.
        TaskList "task.list" (Nothing) -> Vec<Task>, Anyone;
        /// Show a task.
        TaskShow "task.show" (task::WhichTask) -> Task, Anyone;
        /// Hand in your finished task for verification.
        TaskSubmit "task.submit" (task::Submit) -> Moved, Anyone, tool "task_submit";
    }
}
