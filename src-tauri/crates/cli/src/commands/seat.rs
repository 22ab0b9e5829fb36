//! The chair.

use city_protocol::{
    Nothing, Result,
    agent::Runtime,
    commands::{CageGet, CitiesCurrent, CityStatus, SeatSet},
};
use clap::Args;

use super::{
    powers::{self, APPROVALS, CAGE, OFF_ON},
    wizard,
};
use crate::{
    context::Context,
    flags::{Flags, Spellings, spelt},
    report::Report,
};

#[derive(Debug, Args)]
pub struct Seat {
    #[command(flatten)]
    change: Flags<SeatSet>,
    /// Add agents one at a time, by answering questions
    #[arg(long)]
    agents: bool,
}

spelt! {
    SeatSet() {
        runtime.help("What the chair runs on. With `external`, you chair"),
        role.help("The chair's role"),
        domain.help("The city's field of work"),
        provider.help(super::agents::PROVIDER),
        model.help("The chair's model. Empty for the runtime's own choice"),
        effort.help("How hard its model thinks. Empty for the runtime's own choice"),
        approvals.help(APPROVALS),
        caged.long("cage").value_name("CAGE").either(OFF_ON).help(CAGE),
    }
}

impl Seat {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let Self { change, agents } = self;
        let client = context.client().await?;
        if agents {
            wizard::ensure_city(context, &client).await?;
        }
        let seat = match change.is_empty() {
            true => client.call::<CityStatus>(&Nothing {}).await?.seat.agent,
            false => change.send(&client).await?,
        };
        powers::warn_of(change.0.caged, &seat);
        let city = client.call::<CitiesCurrent>(&Nothing {}).await?;
        if agents {
            return wizard::run(&client, &city).await;
        }

        let runtime = match &seat.runtime {
            Runtime::External => "external, so you chair".to_owned(),
            runtime => runtime.to_string(),
        };
        let rows = [
            ("Chair of", Some(city.name)),
            ("Domain", Some(city.domain.to_string())),
            ("Role", Some(seat.role.to_string())),
            ("Runtime", Some(runtime)),
        ];
        let cage = client.call::<CageGet>(&Nothing {}).await?;
        Report::new(&seat, powers::described(rows, &seat, &cage))
    }
}
