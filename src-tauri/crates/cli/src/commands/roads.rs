//! Roads to other cities, and the letters on them.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use city_client::Client;
use city_protocol::{
    Code, Error, Nothing, Result, Text,
    commands::{
        LetterDismiss, LetterList, LetterPass, LetterSend, RoadConnect, RoadDisconnect, RoadInvite,
        RoadList, RoadTrust,
    },
    road::{
        self, ConnectRoad, Invite, Letter, LetterState, ListLetters, SentLetter, TrustRoad,
        WhichRoad,
    },
};
use city_roads::{Invitation, MAX_INVITATION_BYTES};
use clap::Subcommand;
use serde_json::Value;

use crate::{
    context::Context,
    flags::{Flags, spelt},
    layout::{counted, indented, local, table},
    paths,
    report::{Report, tell},
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// Join a city to another, on this computer or through a relay
    #[command(subcommand)]
    Road(Road),
    /// Write and read the letters that travel on roads
    #[command(subcommand)]
    Bus(Bus),
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Road {
    /// Print a city's invitation, which is public
    Invite {
        #[arg(value_name = "CITY")]
        which: Option<String>,
        /// As one line to paste, rather than as a file
        #[arg(long)]
        line: bool,
    },
    /// Accept an invitation, or join two of your own cities
    Connect {
        #[arg(value_name = "CITY")]
        which: String,
        /// A city of yours, an invitation's file or line, or - for standard input
        other: String,
        /// Accept new keys for an address that you know, once its owner has told you of them
        #[arg(long)]
        replace: bool,
    },
    /// List a city's roads
    List {
        #[arg(value_name = "CITY")]
        which: Option<String>,
    },
    /// Let a road's letters go straight to the chair
    Trust {
        #[arg(value_name = "CITY")]
        which: String,
        other: Text,
        /// Have them wait for you instead
        #[arg(long)]
        off: bool,
    },
    /// Stop a road at once. Its letters are kept
    Disconnect {
        #[arg(value_name = "CITY")]
        which: String,
        other: Text,
    },
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Bus {
    /// List the cities that this one can write to, and when each was last heard from
    Roster,
    /// Write to another city
    Send(Flags<LetterSend>),
    /// Print the letters that have come, oldest first. It deletes nothing
    Inbox,
    /// Print the letters in both directions, and what became of each
    Letters { address: Option<Text> },
    /// Let the chair read a letter that waits, or all that wait on a road
    Pass(Flags<LetterPass>),
    /// Put away a letter that waits, or all that wait on a road
    Dismiss(Flags<LetterDismiss>),
}

spelt! {
    LetterSend(to.value_name("ADDRESS").help("owner/city"), text) {
        reply_to.value_name("LETTER").help("The letter that this answers"),
    }
    LetterPass(which.value_name("LETTER|ADDRESS")) {}
    LetterDismiss(which.value_name("LETTER|ADDRESS")) {}
}

impl Commands {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::Road(road) => road.run(&client).await,
            Self::Bus(bus) => bus.run(&client).await,
        }
    }
}

impl Road {
    async fn run(self, client: &Client) -> Result<Report> {
        let of = |which: Option<String>| match which {
            Some(which) => paths::city(&which).map(|city| client.in_city(city)),
            None => Ok(client.clone()),
        };
        match self {
            Self::Invite { which, line } => {
                let invitation = of(which)?.call::<RoadInvite>(&Invite::default()).await?;
                if !invitation.remote {
                    tell(
                        "This works on this computer only, until you join a relay and invite again.",
                    );
                }
                let json: Value =
                    serde_json::from_str(&invitation.file).map_err(Error::internal)?;
                Report::new(&json, if line { invitation.line } else { invitation.file })
            }
            Self::Connect { which, other, replace } => {
                let input = ConnectRoad { other: far_end(&other)?, replace: Some(replace) };
                let road = of(Some(which))?.call::<RoadConnect>(&input).await.map_err(|error| {
                    let flag = if error.code == Code::Conflict {
                        " Replacing takes --replace."
                    } else {
                        ""
                    };
                    Error { hint: error.hint + flag, ..error }
                })?;
                let code = road.safety_code.as_ref().map(|code| {
                    format!(
                        "\nSafety code: {code}\nOnce its owner has accepted your invitation, check \
                         by phone or in person that they see the same."
                    )
                });
                Report::new(
                    &road,
                    format!("Connected to {}.{}", road.address, code.unwrap_or_default()),
                )
            }
            Self::List { which } => roster(&of(which)?).await,
            Self::Trust { which, other, off } => {
                let input = TrustRoad { address: other, trusted: !off };
                let road = of(Some(which))?.call::<RoadTrust>(&input).await?;
                let fate = if road.trusted { "go straight to the chair" } else { "wait for you" };
                Report::new(&road, format!("New letters from {} {fate}.", road.address))
            }
            Self::Disconnect { which, other } => {
                let input = WhichRoad { address: other };
                let road = of(Some(which))?.call::<RoadDisconnect>(&input).await?;
                let withdrawn = match road.queued {
                    0 => String::new(),
                    count => format!(" Withdrawn: {}.", counted(count as usize, "letter")),
                };
                Report::new(&road, format!("Disconnected from {}.{withdrawn}", road.address))
            }
        }
    }
}

impl Bus {
    async fn run(self, client: &Client) -> Result<Report> {
        match self {
            Self::Roster => roster(client).await,
            Self::Send(it) => {
                let sent = it.send(client).await?;
                Report::new(&sent, fate(&sent))
            }
            Self::Inbox => {
                letters(client, ListLetters { incoming: Some(true), ..Default::default() }).await
            }
            Self::Letters { address } => {
                letters(client, ListLetters { address, ..Default::default() }).await
            }
            Self::Pass(it) => {
                let sorted = it.send(client).await?;
                let count = counted(sorted.letters.len(), "letter");
                Report::new(&sorted, format!("Passed {count} to the chair."))
            }
            Self::Dismiss(it) => {
                let sorted = it.send(client).await?;
                Report::new(
                    &sorted,
                    format!("Put away {}.", counted(sorted.letters.len(), "letter")),
                )
            }
        }
    }
}

/// The invitations in a text as their lines, or else a city's name.
fn far_end(other: &str) -> Result<Text> {
    let path = paths::absolute(Path::new(other)).unwrap_or_default();
    let text = if Invitation::is_meant_by(other) {
        other.to_owned()
    } else if other == "-" {
        saved_text(Path::new("standard input"), io::stdin().lock())?
    } else if (path.exists() && !path.is_dir()) || other.ends_with(".json") {
        saved_text(&path, File::open(&path).map_err(|cause| Error::io("read", &path, cause))?)?
    } else {
        let hint = "Name a city of yours, or give an invitation.";
        let unnamed = |_| Error::new(Code::InvalidInput, "No other city was named.", hint);
        return paths::city(other)?.parse().map_err(unnamed);
    };
    let lines: Vec<_> = Invitation::all(&text)?.iter().map(Invitation::line).collect();
    lines.join("\n").parse().map_err(Error::internal)
}

fn saved_text(name: &Path, source: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    let mut source = source.take(4 * MAX_INVITATION_BYTES as u64);
    source.read_to_end(&mut bytes).map_err(|cause| Error::io("read", name, cause))?;
    Ok(city_files::text::decode_lossily(&bytes))
}

async fn roster(client: &Client) -> Result<Report> {
    let roads = client.call::<RoadList>(&Nothing {}).await?;
    let row = |road: &road::Road| {
        [
            road.address.clone(),
            road.name.clone(),
            if road.local { "local" } else { "remote" }.to_owned(),
            if road.trusted { "yes" } else { "no" }.to_owned(),
            road.last_heard.map_or("never".to_owned(), local),
            road.queued.to_string(),
            road.waiting.to_string(),
            road.safety_code.clone().unwrap_or_default(),
        ]
    };
    let headings =
        ["ADDRESS", "NAME", "ROAD", "TRUSTED", "LAST HEARD", "QUEUED", "WAITING", "SAFETY CODE"];
    let none = "This city has no road. Make one with `agents-city road connect CITY OTHER`.";
    let mut text = table(headings, roads.iter().map(row), none);
    for road in &roads {
        text.extend(road.problem.as_ref().map(|problem| format!("\n{}: {problem}", road.address)));
        if road.waiting > 0 {
            text += &format!(
                "\nRead what waits with `agents-city bus inbox`, then `bus pass {0}` or `bus dismiss {0}`.",
                road.address
            );
        }
    }
    Report::new(&roads, text)
}

fn fate(SentLetter { id, to, state, posted, problem }: &SentLetter) -> String {
    match (state, problem) {
        (_, Some(problem)) => format!("{id} is queued for {to}. {problem}"),
        (LetterState::Queued, _) if *posted => format!("{id} is at the relay, queued for {to}."),
        (LetterState::Queued, _) => format!("{id} is queued for {to}."),
        (LetterState::Withdrawn, _) => format!("{id} was withdrawn."),
        _ => format!("{id} was delivered to {to}."),
    }
}

async fn letters(client: &Client, which: ListLetters) -> Result<Report> {
    let (mut which, mut all) = (ListLetters { limit: Some(u32::MAX), ..which }, Vec::new());
    loop {
        let page = client.call::<LetterList>(&which).await?;
        let Some(first) = page.first() else { break };
        which.before = Some(first.id.clone());
        all.extend(page.into_iter().rev());
    }
    all.reverse();
    let shown = |letter: &Letter| {
        let Letter { id, from, to, state, .. } = letter;
        let far = if letter.incoming { format!("From {from}") } else { format!("To {to}") };
        format!("{far}, {}, {state} ({id})\n{}", local(letter.sent_at), indented(&letter.text))
    };
    let text = all.iter().map(shown).collect::<Vec<_>>().join("\n");
    Report::new(&all, if all.is_empty() { "There are no letters.".to_owned() } else { text })
}
