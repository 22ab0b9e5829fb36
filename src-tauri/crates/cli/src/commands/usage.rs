//! What agents have used. A figure that no runtime reported is unknown, never zero.

use city_protocol::{Result, commands::UsageGet, usage::Spend};

use super::budget;
use crate::{
    context::Context,
    flags::{Flags, spelt},
    layout::{counted, dollars, excerpt, grouped, table},
    report::Report,
};

spelt! { UsageGet() { days } }

impl Flags<UsageGet> {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let usage = self.send(&context.client().await?).await?;
        let period = match usage.days {
            1 => "today".to_owned(),
            days => format!("in the last {days} days"),
        };
        let mut parts = vec![format!("{} {period}.", counted(usage.total.turns as usize, "turn"))];
        if usage.total.turns > 0 {
            let agents = usage.by_agent.iter().map(|it| row(&it.name, &it.spend));
            let committees = usage.by_committee.iter().map(|it| {
                row(&format!("{} ({})", excerpt(&it.question), it.deliberation_id), &it.spend)
            });
            parts.extend([
                by("Agent", agents.chain([row("Total", &usage.total)])),
                by("Committee", committees),
                by("Day", usage.by_day.iter().map(|it| row(&it.day, &it.spend))),
            ]);
        }
        if usage.total.cost.is_some() {
            parts.push("Money is the runtimes' own price. A subscription is not billed it.".into());
        }
        parts.push(budget::summary(&usage.budget));
        let parts = parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty());
        Report::new(&usage, parts.collect::<Vec<_>>().join("\n\n"))
    }
}

fn by(heading: &str, rows: impl Iterator<Item = [String; 4]>) -> String {
    table([heading, "Turns", "Tokens", "Money"], rows, "")
}

fn row(name: &str, spend: &Spend) -> [String; 4] {
    [name.to_owned(), grouped(spend.turns.into()), tokens(spend), money(spend)]
}

pub fn tokens(spend: &Spend) -> String {
    figure(spend.tokens.map(grouped), spend.turns_without_tokens)
}

pub fn money(spend: &Spend) -> String {
    figure(spend.cost.map(dollars), spend.turns_without_cost)
}

fn figure(sum: Option<String>, turns_left_out: u32) -> String {
    match (sum, turns_left_out) {
        (None, 0) => "none".to_owned(),
        (None, _) => "unknown".to_owned(),
        (Some(sum), 0) => sum,
        (Some(sum), turns) => format!("{sum} + {} unknown", counted(turns as usize, "turn")),
    }
}
