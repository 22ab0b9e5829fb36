//! Questions that the team argues in rounds, and votes on.

use city_protocol::{
    Actor, Nothing, Result, Slug, Text,
    commands::{
        MotionCastVote, MotionClose, MotionDefaultsGet, MotionDefaultsSet, MotionGet, MotionList,
        MotionRaise, MotionSkip, MotionSpeak,
    },
    motion::{Motion, MotionDefaults, SetMotionDefaults},
};
use clap::Subcommand;

use crate::{
    context::Context,
    flags::{Flags, Spellings, spelt},
    layout::{excerpt, indented, joined, labelled, local, spaced, table},
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// Have the team argue a question in rounds, and vote on it
    #[command(subcommand)]
    Motion(Motions),
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Motions {
    /// Put a question to the team
    Raise(Flags<MotionRaise>),
    /// Give a speech
    Speak(Flags<MotionSpeak>),
    /// Vote. A later vote replaces an earlier one
    Vote(Flags<MotionCastVote>),
    /// Count the votes now. More for than against adopts it
    Close(Flags<MotionClose>),
    /// Go on without the speech or the votes that a motion waits for
    Skip(Flags<MotionSkip>),
    /// Show a motion's speeches, votes and result
    Show(Flags<MotionGet>),
    /// List the motions, newest first
    List(Flags<MotionList>),
    /// Show or change who takes part in a motion that names nobody, and the transcript's limit
    Defaults {
        /// An agent, or a role that someone voices. Repeat it, in speaking order
        #[arg(long = "role", visible_alias = "roles", value_name = "ROLE", value_delimiter = ',')]
        roles: Vec<Text>,
        /// Have every motion name its own roles
        #[arg(long, conflicts_with = "roles")]
        no_roles: bool,
        /// The longest that a transcript may grow
        #[arg(long, value_name = "N")]
        max_speeches: Option<u32>,
    },
}

spelt! {
    MotionRaise(question) {
        roles.long("role").visible_alias("roles").commas("ROLE")
            .help("An agent, or a role that someone voices. Repeat it, in speaking order"),
        rounds,
        context.prose().help("Facts that the speakers need"),
        max_speeches.help("The longest that the transcript may grow, instead of the city's limit"),
        deadline_seconds.help("The time for each speech or vote [default: 900]"),
    }
    MotionSpeak(motion_id, text.help("What you have to say")) { stance, role }
    MotionCastVote(motion_id, vote) { reason.prose().help("Why"), role }
    MotionClose(motion_id) { rationale.prose() }
    MotionSkip(motion_id) {}
    MotionGet(motion_id) {}
    MotionList() { status.help("Only these") }
}

impl Commands {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let (Self::Motion(verb), client) = (self, context.client().await?);
        let moved = match verb {
            Motions::Raise(it) => it.send(&client).await?,
            Motions::Speak(it) => it.send(&client).await?,
            Motions::Vote(it) => it.send(&client).await?,
            Motions::Close(it) => it.send(&client).await?,
            Motions::Skip(it) => it.send(&client).await?,
            Motions::Show(it) => {
                let motion = it.send(&client).await?;
                let about = city_protocol::ConversationId::of_motion(&motion.id);
                let cited = super::citations::section(&client, about).await?;
                return Report::new(&motion, described(&motion) + &cited);
            }
            Motions::List(it) => {
                let all = it.send(&client).await?;
                let rows = all
                    .iter()
                    .map(|it| [it.id.to_string(), excerpt(&it.question), it.next.clone()]);
                return Report::new(
                    &all,
                    table(["Motion", "Question", "Now"], rows, "There are none."),
                );
            }
            Motions::Defaults { roles, no_roles, max_speeches } => {
                let roles = (no_roles || !roles.is_empty()).then(|| roles.into_iter().collect());
                return shown(&if roles.is_some() || max_speeches.is_some() {
                    client
                        .call::<MotionDefaultsSet>(&SetMotionDefaults { roles, max_speeches })
                        .await?
                } else {
                    client.call::<MotionDefaultsGet>(&Nothing {}).await?
                });
            }
        };
        Report::new(&moved, format!("Motion {}. {}", moved.id, moved.next))
    }
}

fn shown(defaults: &MotionDefaults) -> Result<Report> {
    let roles = match &*defaults.roles {
        [] => "none, so each motion must name its own".to_owned(),
        roles => joined(roles),
    };
    let limit = format!("{} speeches", defaults.max_speeches);
    Report::new(defaults, labelled([("Roles", Some(roles)), ("Transcript", Some(limit))]))
}

fn voiced(role: &Slug, by: &Actor) -> String {
    if by.as_str() == role.as_str() { role.to_string() } else { format!("{role} (voiced by {by})") }
}

fn described(motion: &Motion) -> String {
    let stage = match motion.voting {
        true => "the vote".to_owned(),
        false => format!("round {} of {}", motion.round, motion.rounds),
    };
    let mut parts = vec![labelled([
        ("Motion", Some(motion.question.to_string())),
        ("Context", motion.context.as_ref().map(ToString::to_string)),
        ("Status", Some(motion.status.to_string())),
        ("Raised", Some(format!("{}, by {}", local(motion.raised_at), motion.raised_by))),
        ("Roles", Some(joined(motion.participants.iter().map(|it| &it.role)))),
        (
            "Waiting",
            motion.waiting.first().map(|_| format!("{stage}: {}", joined(&motion.waiting))),
        ),
        ("Votes", motion.votes.first().map(|_| motion.tally.to_string())),
    ])];
    let silent = |round| {
        let silences = motion.silences.iter().filter(move |it| it.round == round);
        silences.map(|it| format!("Nothing came from {} ({}).\n", it.role, spaced(it.why)))
    };
    for round in 1..=motion.round {
        parts.extend(motion.speeches.iter().filter(|it| it.round == round).map(|it| {
            let who = voiced(&it.role, &it.by);
            format!("Round {round}, {who}: {}\n{}", it.stance, indented(&it.text))
        }));
        parts.extend(silent(Some(round)));
    }
    parts.extend(motion.votes.iter().map(|it| {
        format!("Vote of {}: {}\n{}", voiced(&it.role, &it.by), it.vote, indented(&it.reason))
    }));
    parts.extend(silent(None));
    let closing = motion.closed_by.as_ref().zip(motion.rationale.as_ref());
    parts.extend(closing.map(|(by, rationale)| format!("Closed by {by}\n{}", indented(rationale))));
    parts.join("\n")
}
