//! A city's daily budget, and its pause.

use std::str::FromStr;

use city_protocol::{
    Nothing, Result,
    commands::{BudgetSet, CityPause, CityResume, CityStatus},
    usage::{BudgetLevel, BudgetStatus, Pause, SetBudget},
};
use clap::Args;
use serde_json::json;

use super::usage;
use crate::{
    context::Context,
    layout::{dollars, grouped, table},
    report::Report,
};

#[derive(Debug, Args)]
pub struct Budget {
    /// Turns a day, or `none` for no limit
    #[arg(long, value_name = "N", value_parser = limit::<u32>)]
    turns: Option<u32>,
    /// Tokens a day, or `none`
    #[arg(long, value_name = "N", value_parser = limit::<u64>)]
    tokens: Option<u64>,
    /// US dollars a day, as the runtimes price them, or `none`
    #[arg(long, value_name = "DOLLARS", value_parser = limit::<f64>)]
    cost: Option<f64>,
    /// How many turns may cause each other with no word from you
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
}

/// The bus spells "no limit" as zero, which is the opposite of what a person would mean by it.
fn limit<T: FromStr + Default + PartialOrd>(text: &str) -> Result<T, &'static str> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(T::default());
    }
    let is_digits = text.chars().all(|c| c.is_ascii_digit() || c == '.');
    let number = text.parse().ok().filter(|number| is_digits && *number > T::default());
    number
        .ok_or("give a plain number above 0, or `none`. To allow nothing, use `agents-city pause`")
}

impl Budget {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let Self { turns, tokens, cost, depth } = self;
        let change = SetBudget { turns, tokens, cost, depth };
        let client = context.client().await?;
        let status = match change == SetBudget::default() {
            true => client.call::<CityStatus>(&Nothing {}).await?.budget,
            false => client.call::<BudgetSet>(&change).await?,
        };
        let BudgetStatus { limits, today, .. } = &status;
        let rows = [
            ("Turns", limits.turns.map(|it| grouped(it.into())), grouped(today.turns.into())),
            ("Tokens", limits.tokens.map(grouped), usage::tokens(today)),
            ("Money", limits.cost.map(dollars), usage::money(today)),
        ];
        let rows =
            rows.map(|(what, limit, used)| [what.into(), limit.unwrap_or("no limit".into()), used]);
        let text = format!(
            "{}\n{}\nA chain of turns asks you at a depth of {}.",
            table(["", "Each day", "Today"], rows, ""),
            summary(&status),
            limits.depth,
        );
        Report::new(&status, text)
    }
}

pub fn summary(status: &BudgetStatus) -> String {
    let BudgetStatus { limits, used, level, .. } = status;
    let percent = (used * 100.0).floor();
    match level {
        _ if (limits.turns, limits.tokens, limits.cost) == (None, None, None) => {
            "This city has no daily limit.".to_owned()
        }
        BudgetLevel::Fine => format!("{percent}% of today's budget is used."),
        BudgetLevel::Warning => format!("{percent}% of today's budget is used. At 100% it pauses."),
        BudgetLevel::Spent => "Today's budget is spent.".to_owned(),
    }
}

pub fn paused(pause: Pause) -> &'static str {
    match pause {
        Pause::Owner => "The city is paused. `agents-city resume` lets it go on.",
        Pause::Settings => {
            "No agent starts, because a setting that limits spending cannot be read. \
             `agents-city verify` names its line."
        }
        Pause::Budget => {
            "The city is paused until midnight, because today's budget is spent. \
             `agents-city resume` allows as much again, and `agents-city budget` changes it."
        }
    }
}

pub async fn pause(context: &Context) -> Result<Report> {
    context.client().await?.call::<CityPause>(&Nothing {}).await?;
    Report::new(&json!({ "paused": Pause::Owner }), paused(Pause::Owner))
}

/// Ending the owner's pause may leave the budget's, and then it says so.
pub async fn resume(context: &Context) -> Result<Report> {
    let client = context.client().await?;
    client.call::<CityResume>(&Nothing {}).await?;
    let still = client.call::<CityStatus>(&Nothing {}).await?.paused;
    Report::new(&json!({ "paused": still }), still.map_or("The city goes on.", paused))
}
