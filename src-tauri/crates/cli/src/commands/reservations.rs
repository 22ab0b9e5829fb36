//! Who is working on which files.

use city_protocol::{
    Note, Nothing, Result, TaskId, Text,
    commands::{ReservationAdd, ReservationList, ReservationRelease, read_input},
    reservation::{Release, Reservation},
};
use clap::Subcommand;
use serde_json::json;

use crate::{
    context::Context,
    layout::{excerpt, joined, local, table},
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// Reserve files or folders, so that nobody else can. Exits 1 if another holds any of them
    Reserve {
        /// Each as mount/path, from the top of the ledger's repository, or absolute
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<Text>,
        /// For how many minutes. The default is a day
        #[arg(long, value_name = "MINUTES", visible_alias = "ttl-min", alias = "ttl-minutes")]
        ttl: Option<u32>,
        /// What they are reserved for
        #[arg(long)]
        note: Option<Note>,
        /// The task with which the reservation ends
        #[arg(long, value_name = "ID")]
        task: Option<TaskId>,
    },
    /// Release what you reserved
    Release {
        /// Only what lies within these
        #[arg(value_name = "PATH")]
        paths: Vec<Text>,
        /// Release this agent's, as the owner
        #[arg(long)]
        agent: Option<Text>,
    },
    /// List the reservations that are in force
    Reservations,
}

impl Commands {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::Reserve { paths, ttl, note, task } => {
                let input =
                    json!({ "paths": paths, "ttlMinutes": ttl, "note": note, "taskId": task });
                let held = client.call::<ReservationAdd>(&read_input(input)?).await?;
                let text = format!("Reserved {} until {}.", joined(&held.paths), until(&held));
                Report::new(&held, text)
            }
            Self::Release { paths, agent } => {
                let input = Release { paths: paths.into_iter().collect(), agent };
                let released = client.call::<ReservationRelease>(&input).await?;
                let text = match released.paths.as_slice() {
                    [] => format!("{} held nothing there.", released.agent),
                    paths => format!("Released {}.", joined(paths)),
                };
                Report::new(&released, text)
            }
            Self::Reservations => {
                let all = client.call::<ReservationList>(&Nothing {}).await?;
                let rows = all.iter().map(|it| {
                    [it.agent.to_string(), until(it), joined(&it.paths), excerpt(&it.note)]
                });
                let headings = ["Agent", "Until", "Paths", "Note"];
                Report::new(&all, table(headings, rows, "Nothing is reserved."))
            }
        }
    }
}

fn until(reservation: &Reservation) -> String {
    reservation.expires_at.map_or_else(|| "it is released".to_owned(), local)
}
