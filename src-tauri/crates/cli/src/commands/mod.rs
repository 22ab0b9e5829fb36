//! The commands, a module for each.

mod adoption;
mod agents;
mod amendments;
mod ask;
mod backups;
mod budget;
mod cage;
mod chains;
mod changes;
mod citations;
mod cities;
mod committee;
mod conversation;
mod core;
mod demo;
mod doctor;
mod documents;
mod files;
mod hall;
mod handoffs;
mod icon;
mod inbox;
mod install;
mod knowledge;
mod ledger;
mod lessons;
mod logs;
mod mailbox;
mod manual;
mod memory;
mod models;
mod motions;
mod permissions;
mod powers;
mod providers;
mod receipts;
mod registers;
mod relay;
mod reservations;
mod review;
mod roads;
mod routines;
mod routing;
mod runtimes;
mod search;
mod seat;
mod serve;
mod settings;
mod shortcut;
mod skills;
mod status;
mod task;
mod terminal;
mod trial;
mod usage;
mod wizard;
mod worktrees;

use std::path::PathBuf;

use city_protocol::{
    Code, Error, Program, Result,
    commands::{CitationsList, SettingsSet, UsageGet},
};
use clap::{Command, Subcommand};

pub use self::serve::Serving;
use crate::{context::Context, flags::Flags, mcp, programs::hand_over, report::Report};

/// Declares [`Action`], and a way to describe one of its commands without the others.
macro_rules! actions {
    ($($(#[$note:meta])* $name:ident $(($($held:tt)*))? $({ $($fields:tt)* })?,)*) => {
        #[derive(Debug, Subcommand)]
        #[command(defer = true)]
        pub enum Action {
            $($(#[$note])* $name $(($($held)*))? $({ $($fields)* })?,)*
        }

        impl Action {
            /// Gives `root` the command of this name. Giving it all of them would take as long as
            /// starting the program does.
            pub fn add_only(name: &str, root: Command) -> Option<Command> {
                $({
                    #[derive(Subcommand)]
                    #[command(defer = true)]
                    #[allow(dead_code, reason = "it is described, and read as an `Action`")]
                    enum One {
                        $(#[$note])* $name $(($($held)*))? $({ $($fields)* })?
                    }
                    if One::has_subcommand(name) {
                        return Some(One::augment_subcommands(root));
                    }
                })*
                None
            }
        }
    };
}

actions! {
    /// Open the Hall, in its window or else in a browser
    Hall(hall::Visit),
    /// Watch scripted agents hold a committee in a throw-away city
    Demo(demo::Demo),
    /// Create, list and choose cities
    #[command(subcommand)]
    Cities(cities::Cities),
    /// Put a shortcut to a city on the desktop, or remove it
    Shortcut(shortcut::Shortcut),
    /// Give a city a picture as its icon, or save its icon
    Icon(icon::Icon),
    /// Show or set up the chair, or add agents one at a time
    Seat(seat::Seat),
    /// Add and change agents, and give them folders
    #[command(subcommand)]
    Agents(agents::Agents),
    /// List, give and take away skills
    Skills(skills::Skills),
    /// List, read and search the files in an agent's folders, or export to Word
    #[command(subcommand)]
    Documents(documents::Documents),
    /// Browse all of the city's folders, look at a file, or open it
    Files {
        #[command(subcommand)]
        verb: Option<files::Files>,
    },
    /// See what turns changed in folders, and undo it
    #[command(subcommand)]
    Changes(changes::Changes),
    /// Install a runtime from its maker's package
    Install(install::Install),
    /// Show or get the models that read scans and search by meaning
    Models {
        #[command(subcommand)]
        verb: Option<models::Models>,
    },
    /// Read and change the city's instructions, goal, domains and roles
    #[command(subcommand)]
    Knowledge(knowledge::Knowledge),
    /// Search the city's decisions, conversations and files
    Search(search::Search),
    /// List all that waits for you, in every city
    Inbox,
    /// Ask the chair, or one agent
    Ask(ask::Ask),
    /// Read, list, start, name or erase conversations
    Conversation(conversation::Conversation),
    /// List, add, change and delete what the city remembers
    Memory {
        #[command(subcommand)]
        verb: Option<memory::Memory>,
    },
    /// Show what was found of the citations in a committee, task, motion or handoff
    Citations(Flags<CitationsList>),
    /// See and answer what agents ask leave to do
    #[command(subcommand)]
    Permissions(permissions::Permissions),
    /// Read or type into an agent that runs in a terminal
    #[command(subcommand)]
    Terminal(terminal::Terminal),
    /// Open a committee, take a step in one, or read its record
    #[command(subcommand)]
    Committee(committee::Committee),
    /// Give the city a task, follow it, or take a step in one
    #[command(subcommand, visible_alias = "contract")]
    Task(task::Tasks),
    #[command(flatten)]
    Routing(routing::Commands),
    #[command(flatten)]
    Lessons(lessons::Commands),
    #[command(flatten)]
    Reservations(reservations::Commands),
    #[command(flatten)]
    Worktrees(worktrees::Commands),
    #[command(flatten)]
    Ledger(ledger::Commands),
    #[command(flatten)]
    Roads(roads::Commands),
    #[command(flatten)]
    Relay(relay::Commands),
    #[command(flatten)]
    Motions(motions::Commands),
    #[command(flatten)]
    Handoffs(handoffs::Commands),
    #[command(flatten)]
    Amendments(amendments::Commands),
    #[command(flatten)]
    Routines(routines::Commands),
    #[command(flatten)]
    Registers(registers::Commands),
    #[command(flatten)]
    Backups(backups::Commands),
    #[command(flatten)]
    Adoption(adoption::Commands),
    #[command(flatten)]
    Manual(manual::Commands),
    #[command(flatten)]
    Review(review::Commands),
    /// Read and finish an external agent's envelopes
    #[command(subcommand)]
    Mailbox(mailbox::Mailbox),
    /// Show who is doing what, and what waits for you
    Status,
    /// Show turns, tokens and money by agent, committee and day
    Usage(Flags<UsageGet>),
    /// Show or change what the city may use in a day
    Budget(budget::Budget),
    /// Stop every turn, and start none until the city is resumed. Nothing is lost
    Pause,
    /// End a pause. If today's budget is what paused the city, allow as much again
    Resume,
    /// See and answer chains of turns that have gone on long with no word from you
    Chains {
        #[command(subcommand)]
        verb: Option<chains::Chains>,
    },
    /// See this computer's runtimes and who pays for them, or give one a path or a key
    Runtimes {
        #[command(subcommand)]
        verb: Option<runtimes::Runtimes>,
    },
    /// Add a provider of your own, or find a model on this computer
    Providers {
        #[command(subcommand)]
        verb: Option<providers::Providers>,
    },
    /// Check this computer's cage, or agree that agents work without one
    Cage {
        #[command(subcommand)]
        verb: Option<cage::Cage>,
    },
    /// Show or change what holds for all your cities
    Settings(Flags<SettingsSet>),
    /// Check the city's journals and its card, and exit 1 on a fault
    Verify(doctor::Verify),
    /// Check the core, the runtimes, the cage, the keychain and the city, and exit 1 on a fault
    Doctor(trial::Doctor),
    /// Print the end of the core's log
    Logs(logs::Logs),
    /// Offer one agent's commands as MCP tools, on standard input and output
    Mcp(mcp::Mcp),
    /// Run the core in this terminal. Other commands start it by themselves
    Serve(serve::Serve),
    /// See whether the core runs, or stop it
    #[command(subcommand)]
    Core(core::Core),
    /// Be an ACP agent that follows a script
    #[command(hide = true)]
    ScriptedAgent { file: PathBuf },
}

impl Default for Action {
    fn default() -> Self {
        Self::Hall(hall::Visit::default())
    }
}

impl Action {
    pub async fn run(self, context: &Context) -> Result<Report> {
        match self {
            Self::Hall(hall) => hall.run(context).await,
            Self::Demo(demo) => demo.run(context).await,
            Self::Cities(cities) => cities.run(context).await,
            Self::Shortcut(shortcut) => shortcut.run(context).await,
            Self::Icon(icon) => icon.run(context).await,
            Self::Seat(seat) => seat.run(context).await,
            Self::Agents(agents) => agents.run(context).await,
            Self::Skills(skills) => skills.run(context).await,
            Self::Documents(documents) => documents.run(context).await,
            Self::Files { verb } => verb.unwrap_or_default().run(context).await,
            Self::Changes(changes) => changes.run(context).await,
            Self::Install(install) => install.run(context).await,
            Self::Models { verb } => verb.unwrap_or_default().run(context).await,
            Self::Knowledge(knowledge) => knowledge.run(context).await,
            Self::Search(search) => search.run(context).await,
            Self::Inbox => inbox::inbox(context).await,
            Self::Ask(ask) => ask.run(context).await,
            Self::Conversation(conversation) => conversation.run(context).await,
            Self::Memory { verb } => verb.unwrap_or_default().run(context).await,
            Self::Citations(about) => citations::list(&about, context).await,
            Self::Permissions(permissions) => permissions.run(context).await,
            Self::Terminal(terminal) => terminal.run(context).await,
            Self::Committee(committee) => committee.run(context).await,
            Self::Task(tasks) => tasks.run(context).await,
            Self::Routing(command) => command.run(context).await,
            Self::Lessons(command) => command.run(context).await,
            Self::Reservations(command) => command.run(context).await,
            Self::Worktrees(command) => command.run(context).await,
            Self::Ledger(command) => command.run(context).await,
            Self::Roads(command) => command.run(context).await,
            Self::Relay(command) => command.run(context).await,
            Self::Motions(command) => command.run(context).await,
            Self::Handoffs(command) => command.run(context).await,
            Self::Amendments(command) => command.run(context).await,
            Self::Routines(command) => command.run(context).await,
            Self::Registers(command) => command.run(context).await,
            Self::Backups(command) => command.run(context).await,
            Self::Adoption(command) => command.run(context).await,
            Self::Manual(command) => command.run(context).await,
            Self::Review(command) => command.run(context).await,
            Self::Mailbox(mailbox) => mailbox.run(context).await,
            Self::Status => status::status(context).await,
            Self::Usage(usage) => usage.run(context).await,
            Self::Budget(budget) => budget.run(context).await,
            Self::Pause => budget::pause(context).await,
            Self::Resume => budget::resume(context).await,
            Self::Chains { verb } => verb.unwrap_or_default().run(context).await,
            Self::Runtimes { verb } => verb.unwrap_or_default().run(context).await,
            Self::Providers { verb } => verb.unwrap_or_default().run(context).await,
            Self::Cage { verb } => verb.unwrap_or_default().run(context).await,
            Self::Settings(settings) => settings.run(context).await,
            Self::Verify(verify) => verify.run(context).await,
            Self::Doctor(doctor) => doctor.run(context).await,
            Self::Logs(logs) => logs.run(context).await,
            Self::Mcp(mcp) => mcp.run(context).await,
            Self::Serve(_) => hand_over(Program::Core),
            Self::Core(core) => core.run(context).await,
            Self::ScriptedAgent { .. } => hand_over(Program::Runner),
        }
    }

    /// The commands that [`Self::run`] hands over to the core's program.
    pub async fn run_in_core(
        self,
        context: &Context,
        core: impl AsyncFnOnce(Serving) -> Result<()>,
    ) -> Result<Report> {
        match self {
            Self::Serve(serve) => serve.run(context, core).await,
            Self::Routing(routing::Commands::Bench(bench)) => bench.run(),
            Self::Relay(relay::Commands::Relay(relay::Verb::Hosting(verb))) => {
                verb.run(context).await
            }
            _ => Err(Error::new(
                Code::InvalidInput,
                "City Hall starts this program by itself.",
                "Give that command to `agents-city`.",
            )),
        }
    }
}
