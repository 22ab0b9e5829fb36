//! Gathers on the writer all that a check needs, so that it can be made on another thread.

use city_library::{Grounds, Reader, queries_cited};
use city_protocol::citation::{Citation, CitedQuery, CitedStep};

use crate::city::features::{prelude::*, roads, verifiers};

/// How far back an agent may repeat a citation that it was shown.
const ENTRIES: u32 = 200;
const STEPS: u32 = 100;
const COMMITTEES: usize = 10;

pub struct Checker {
    reader: Reader,
    grounds: Grounds,
    letters: Vec<Citation>,
}

impl Checker {
    /// For these texts, as `author` would find their files in this conversation.
    pub fn new(
        city: &CityView,
        author: &Slug,
        within: Option<&ConversationId>,
        texts: &[&str],
    ) -> Result<Self> {
        Self::for_caller(
            city,
            &Caller::new(Actor::Agent(author.clone()), within.cloned()),
            author,
            within,
            texts,
        )
    }

    /// The owner may take a step in an agent's place, and a step may be about another
    /// conversation than the caller's.
    pub(super) fn for_caller(
        city: &CityView,
        caller: &Caller,
        author: &Slug,
        about: Option<&ConversationId>,
        texts: &[&str],
    ) -> Result<Self> {
        let numbers: BTreeSet<_> = texts.iter().flat_map(|text| queries_cited(text)).collect();
        let queries = numbers.into_iter().map(|it| city.annexes().numbered::<CitedQuery>(it));
        let queries = queries.collect::<Result<Vec<_>>>()?.into_iter().flatten();
        let others = city.files().everyone().filter(|it| it.slug != *author);
        let grounds = Grounds {
            author: Some(author.clone()),
            known: known(city, caller, about)?,
            around: verifiers::cited_to_verifier(city, author, about)?,
            others: others.map(|it| (it.slug.clone(), it.mounts.clone())).collect(),
            queries: queries.filter(|query| query.agent == *author).collect(),
            is_request: false,
        };
        Ok(Self {
            reader: city.library().reader(city.reach(author, about)),
            letters: roads::cited_letters(city, &caller.actor, texts.to_vec())?,
            grounds,
        })
    }

    pub fn for_request(mut self, is_request: bool) -> Self {
        self.grounds.is_request = is_request;
        self
    }

    /// With citations that were checked after this was made.
    pub fn knowing(mut self, citations: &[Citation]) -> Self {
        self.grounds.known.extend(citations.iter().filter(|it| it.found).cloned());
        self
    }

    pub fn check(mut self, texts: Vec<&str>) -> Vec<Citation> {
        self.grounds.known.extend(self.letters.iter().filter(|it| it.found).cloned());
        [self.reader.check(&texts, &self.grounds), self.letters].concat()
    }
}

/// The found citations in the caller's conversation, and in the latest records that it may see.
fn known(
    city: &CityView,
    caller: &Caller,
    about: Option<&ConversationId>,
) -> Result<Vec<Citation>> {
    let mut all = Vec::new();
    if let Some(conversation) = &caller.conversation {
        for entry in city.last_entries(&caller.slug(), conversation, ENTRIES)?.iter().rev() {
            all.extend(entry.body.cited().and_then(|it| it.1).into_iter().flatten().cloned());
        }
    }
    let mut steps: Vec<(ConversationId, CitedStep)> = city.annexes().latest(STEPS)?;
    if let Some(about) = about {
        steps.extend(city.annexes().of(about)?.into_iter().map(|step| (about.clone(), step)));
    }
    steps.retain(|(about, step)| super::may_see(city, caller, about, step));
    all.extend(steps.into_iter().flat_map(|(_, step)| step.citations));

    let own = about.and_then(ConversationId::committee).and_then(|id| city.committees().get(&id));
    let committees = own.into_iter().chain(city.committees().values().rev().take(COMMITTEES));
    let visible = committees.filter(|it| it.committee.is_visible_to(&caller.actor));
    all.extend(visible.flat_map(|it| it.committee.citations()).cloned());
    all.retain(|citation| citation.found);
    Ok(all)
}
