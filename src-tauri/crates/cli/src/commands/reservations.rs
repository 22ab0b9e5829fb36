//! Who is working on which files.

use city_protocol::{
    Nothing, Result,
    commands::{ReservationAdd, ReservationList, ReservationRelease},
    reservation::Reservation,
};
use clap::Subcommand;

use crate::{
    context::Context,
    flags::{Flags, spelt},
    layout::{excerpt, joined, local, table},
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// Reserve files or folders, so that nobody else can. Exits 1 if another holds any of them
    Reserve(Flags<ReservationAdd>),
    /// Release what you reserved
    Release(Flags<ReservationRelease>),
    /// List the reservations that are in force
    Reservations,
}

spelt! {
    ReservationAdd(
        paths.value_name("PATH")
            .help("Each as mount/path, from the top of the ledger's repository, or absolute")
    ) {
        ttl_minutes.long("ttl").visible_alias("ttl-min").value_name("MINUTES")
            .help("For how many minutes. The default is a day"),
        note.help("What they are reserved for"),
        task_id.help("The task with which the reservation ends"),
    }
    ReservationRelease(paths.value_name("PATH").help("Only what lies within these")) {
        agent.help("Release this agent's, as the owner"),
    }
}

impl Commands {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::Reserve(it) => {
                let held = it.send(&client).await?;
                let text = format!("Reserved {} until {}.", joined(&held.paths), until(&held));
                Report::new(&held, text)
            }
            Self::Release(it) => {
                let released = it.send(&client).await?;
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
