//! The chair.

use city_protocol::{
    Note, Nothing, Result, Slug,
    agent::{Runtime, SetSeat},
    commands::{CageGet, CitiesCurrent, CityStatus, SeatSet},
};
use clap::Args;

use super::{
    leave::{self, Leave},
    wizard,
};
use crate::{context::Context, report::Report};

#[derive(Debug, Args)]
pub struct Seat {
    /// What the chair runs on. With `external`, you chair
    #[arg(long)]
    runtime: Option<Runtime>,
    /// The chair's role
    #[arg(long)]
    role: Option<Slug>,
    /// The city's field of work
    #[arg(long)]
    domain: Option<Slug>,
    /// The chair's model. Empty for the runtime's own choice
    #[arg(long)]
    model: Option<Note>,
    /// How hard its model thinks. Empty for the runtime's own choice
    #[arg(long)]
    effort: Option<Note>,
    #[command(flatten)]
    leave: Leave,
    /// Add agents one at a time, by answering questions
    #[arg(long)]
    agents: bool,
}

impl Seat {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let Self { runtime, role, domain, model, effort, leave, agents } = self;
        let client = context.client().await?;
        if agents {
            wizard::ensure_city(context, &client).await?;
        }
        let Leave { approvals, caged } = leave;
        let change = SetSeat { runtime, role, domain, model, effort, approvals, caged };
        let seat = match change {
            SetSeat {
                runtime: None,
                role: None,
                domain: None,
                model: None,
                effort: None,
                approvals: None,
                caged: None,
            } => client.call::<CityStatus>(&Nothing {}).await?.seat.agent,
            _ => client.call::<SeatSet>(&change).await?,
        };
        leave.warn_of(&seat);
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
        Report::new(&seat, leave::described(rows, &seat, &cage))
    }
}
