//! Finding words in decisions, conversations and files.

use city_protocol::{
    Code, Error, Result,
    commands::CitySearch,
    search::{Highlight, SearchFor, SearchResults, SearchScope},
};
use clap::Args;

use crate::{
    context::Context,
    layout::{local, one_line, spaced},
    report::{Report, tell},
};

#[derive(Debug, Args)]
pub struct Search {
    /// Words that must all be there, in any order. Case and accents are ignored. In files, the best come first, and need not have them all
    #[arg(required = true)]
    words: Vec<String>,
    /// Search only decisions, only conversations or only files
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
        let input = SearchFor { text, only: self.only, without: None, limit: self.limit };
        let results = context.client().await?.call::<CitySearch>(&input).await?;
        results.notes.iter().for_each(|note| tell(note));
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
    let files = results.files.iter().map(|it| match it.place.as_ref().zip(it.excerpt.as_ref()) {
        Some((place, excerpt)) => {
            format!("{}:{}\n  {}", one_line(&it.path), one_line(place), quoted(excerpt))
        }
        None => one_line(&it.path),
    });
    let more = results.more.then(|| "There is more. Add a word, or raise --limit.".to_owned());
    let all: Vec<_> = decisions.chain(messages).chain(more).chain(files).collect();
    if all.is_empty() { "Nothing has those words.".to_owned() } else { all.join("\n\n") }
}
