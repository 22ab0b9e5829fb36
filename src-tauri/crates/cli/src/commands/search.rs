//! Finding words in decisions and conversations.

use city_protocol::{
    Code, Error, Result,
    commands::CitySearch,
    search::{Highlight, SearchFor, SearchResults, SearchScope},
};
use clap::Args;

use crate::{
    context::Context,
    layout::{local, one_line, spaced},
    report::Report,
};

#[derive(Debug, Args)]
pub struct Search {
    /// Words that must all be there, in any order. Case and accents are ignored
    #[arg(required = true)]
    words: Vec<String>,
    /// Search only decisions, or only conversations
    #[arg(long, value_name = "WHAT")]
    only: Option<SearchScope>,
    /// At most this many of each: 20 unless given
    #[arg(long, value_name = "COUNT")]
    limit: Option<u32>,
}

impl Search {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let text = self.words.join(" ").parse().map_err(|cause| {
            let message = format!("The search was refused: {cause}.");
            Error::new(Code::InvalidInput, message, "Give a few words to look for.")
        })?;
        let input = SearchFor { text, only: self.only, limit: self.limit };
        let results = context.client().await?.call::<CitySearch>(&input).await?;
        Report::new(&results, listed(&results))
    }
}

fn listed(results: &SearchResults) -> String {
    let quoted = |Highlight { before, found, after }: &Highlight| {
        one_line(&format!("{before}{found}{after}"))
    };
    let decisions = results.decisions.iter().map(|it| {
        let (id, status, question) =
            (&it.deliberation_id, spaced(it.status), one_line(&it.question));
        format!("{question} ({id}, {status})\n  {}", quoted(&it.excerpt))
    });
    let messages = results.messages.iter().map(|it| {
        let (agent, conversation, when) = (&it.agent, &it.conversation, local(it.at));
        format!("{agent}, {conversation}, {when}\n  {}: {}", it.from, quoted(&it.excerpt))
    });
    let more = results.more.then(|| "There is more. Add a word, or raise --limit.".to_owned());
    let all: Vec<_> = decisions.chain(messages).chain(more).collect();
    if all.is_empty() { "Nothing has those words.".to_owned() } else { all.join("\n\n") }
}
