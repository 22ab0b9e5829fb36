//! The commands about documents: whose mounts are meant, and nothing slow on the writer's thread.

use city_library::{Author, Reader};
use city_protocol::{
    Actor, Code, ConversationId, Error, Nothing, Result, Slug, Text,
    agent::{Access, Mount},
    citation::marked,
    commands::DocumentsCall,
    conversation::ReadConversation,
    document::{Source, WhichAnswer, WholeAnswer},
};
use city_rules::{
    answer::{self, Answer},
    receipt::Item,
};

use super::{
    citations::{Checker, keep_query, of_record},
    committees, verifiers,
    writing::write,
};
use crate::{
    city::{
        access::Caller,
        effects::Effects,
        slow::{Reply, later, staged},
        view::CityView,
    },
    exports,
    session::Report,
    words::render,
};

pub fn answer_documents(city: &mut Effects, caller: &Caller, call: DocumentsCall) -> Result<Reply> {
    use DocumentsCall::*;
    match call {
        DocumentsList(input, reply) => {
            let reader = reader(city, caller, input.agent.as_ref())?;
            later(move || reply.with(reader.list(&input)?))
        }
        DocumentsRead(input, reply) => {
            let reader = self::reader(city, caller, input.agent.as_ref())?;
            let (note, by) = (reading_of(city, caller), reader_key(caller));
            let around = verifiers::read_around(city, caller, &input)?;
            later(move || {
                let read = if input.picture == Some(true) { Reader::picture } else { Reader::read };
                let part = match around {
                    Some(read_around) => read_around()?,
                    None => reader.showing(&by, &input.path, || read(&reader, &input))?,
                };
                note(vec![part.path.clone()]);
                reply.with(part)
            })
        }
        DocumentsSearch(input, reply) => {
            let reader = self::reader(city, caller, input.agent.as_ref())?;
            let note = reading_of(city, caller);
            later(move || {
                let found = reader.search(&input)?;
                note(found.hits.iter().map(|hit| hit.path.clone()).collect());
                reply.with(found)
            })
        }
        DocumentsQuery(input, reply) => {
            let reader = self::reader(city, caller, input.agent.as_ref())?;
            let (note, by) = (reading_of(city, caller), reader_key(caller));
            let work = move || {
                let answer = reader.showing(&by, &input.path, || reader.query(&input))?;
                note(answer.paths.clone());
                Ok((input, answer))
            };
            staged(caller, work, |city, caller, (input, mut answer)| {
                answer.cite = keep_query(city, caller, input)?;
                reply.with(answer).map(Reply::Now)
            })
        }
        DocumentsSave(input, reply) => {
            let reader = self::reader(city, caller, input.agent.as_ref())?;
            let agent = whose(city, caller, input.agent.as_ref())?;
            let by = reader_key(caller);
            write(caller, agent, reply, move || reader.save(&by, &input))
        }
        DocumentsEdit(input, reply) => {
            let reader = self::reader(city, caller, input.agent.as_ref())?;
            let agent = whose(city, caller, input.agent.as_ref())?;
            let (key, name) = (reader_key(caller), city.files().name_of(&agent));
            // Word shows the time of a change as it is written, in spite of the Z.
            let time = crate::words::local(city.now().into(), "%FT%TZ");
            write(caller, agent, reply, move || {
                reader.edit(Author { key: &key, name: &name, time }, &input)
            })
        }
        DocumentsTidy(input, reply) => {
            let reader = self::reader(city, caller, input.agent.as_ref())?;
            write(caller, whose(city, caller, input.agent.as_ref())?, reply, move || {
                reader.tidy(&input)
            })
        }
        DocumentsStatus(input, reply) => {
            let reader = self::reader(city, caller, Some(&input.agent))?;
            later(move || reply.with(reader.status()?))
        }
        DocumentsPreview(input, reply) => {
            let reader = owners_reader(city, caller, input.agent.as_ref())?;
            later(move || reply.with(reader.preview(&input.reference)?))
        }
        DocumentsOpen(input, reply) => {
            let reader = owners_reader(city, caller, input.agent.as_ref())?;
            later(move || {
                let (reference, within) = (&input.reference, input.within.unwrap_or_default());
                match input.folder {
                    Some(true) => exports::show_folder(&reader.real_path(reference)?)?,
                    _ => exports::open(&reader.harmless_path(reference, &within)?)?,
                }
                reply.with(Nothing {})
            })
        }
        DocumentsAnswer(input, reply) => {
            let answer = whole_answer(city, input)?;
            later(move || reply.with(answer()))
        }
        DocumentsExport(input, reply) => {
            let (title, markdown) = exported(city, caller, &input.source)?;
            later(move || reply.with(exports::export(&title, &markdown()?, &input)?))
        }
    }
}

fn whose(city: &CityView, caller: &Caller, named: Option<&Text>) -> Result<Slug> {
    match named {
        None => Ok(caller.slug()),
        Some(named) if caller.actor == Actor::Owner => Ok(city.files().agent(named)?.slug.clone()),
        Some(_) => {
            let message = "An agent reads only its own folders.";
            Err(Error::new(Code::Forbidden, message, "Leave `agent` out."))
        }
    }
}

fn reader(city: &mut Effects, caller: &Caller, named: Option<&Text>) -> Result<Reader> {
    city.refresh();
    let agent = whose(city, caller, named)?;
    let mut mounts = city.reach(&agent, caller.conversation.as_ref());
    // An agent that is in no conversation is lent every result that it verifies.
    for committee in city.committees().keys().filter(|_| caller.conversation.is_none()) {
        mounts.extend(verifiers::lent(city, &agent, committee)?);
    }
    Ok(city.library().reader(mounts))
}

/// What a model has read, it knows only in that conversation.
fn reader_key(caller: &Caller) -> String {
    let within = caller.conversation.as_ref().map(ToString::to_string);
    format!("{} {}", caller.actor, within.unwrap_or_default())
}

/// For a command that only the owner may give: one agent's folders, or else all of the city's.
pub fn owners_reader(city: &mut Effects, caller: &Caller, named: Option<&Text>) -> Result<Reader> {
    if named.is_some() {
        return reader(city, caller, named);
    }
    city.refresh();
    Ok(city.library().reader(all_mounts(city)))
}

/// Each folder once, under the name that its first agent has for it, if that is free.
pub fn all_mounts(city: &CityView) -> Vec<Mount> {
    let mut all: Vec<Mount> = Vec::new();
    for mount in city.files().everyone().flat_map(|agent| &agent.mounts) {
        let short: String = mount.name.as_str().chars().take(60).collect();
        let others = (2..=all.len() + 1).filter_map(|n| format!("{short}-{n}").parse().ok());
        let mut names = [mount.name.clone()].into_iter().chain(others);
        if let Some(name) = names.find(|name| all.iter().all(|it| it.name != *name))
            && all.iter().all(|it| it.target != mount.target)
        {
            all.push(Mount { name, access: Access::Read, ..mount.clone() });
        }
    }
    all
}

/// In entries.
const LONGEST_TURN: u32 = 1000;

/// It may have citations to check, and so is made off the writer.
type Markdown = Box<dyn FnOnce() -> Result<String> + Send>;

/// With its title.
fn exported(city: &CityView, caller: &Caller, source: &Source) -> Result<(String, Markdown)> {
    let (agent, conversation, id) = match source.clone() {
        Source::Answer { agent, conversation, id } => (agent, conversation, id),
        Source::Act { deliberation_id } => {
            let committee = committees::visible(city, caller, Some(deliberation_id))?;
            let question = committee.record().brief.question.to_string();
            let act = committees::act(city, committee)?.markdown;
            let about = ConversationId::of_committee(&committee.record().id);
            let mut cited = of_record(city, &about)?;
            cited.extend(committee.citations().cloned());
            let mounts: Vec<_> = city.files().everyone().flat_map(|it| it.mounts.clone()).collect();
            return Ok((
                question,
                Box::new(move || Ok(exports::with_names(&act, &cited, &mounts))),
            ));
        }
    };
    let slug = city.files().past_or_present(&agent)?;
    let author = city.files().name_of(slug);
    let mounts = city.files().find(slug).map(|it| it.mounts.clone()).unwrap_or_default();
    let answer = whole_answer(city, WhichAnswer { agent, conversation, id })?;
    let markdown = move || {
        let WholeAnswer { text, citations } = answer();
        let context =
            serde_json::json!({ "text": marked(&text, &citations), "citations": citations });
        Ok(exports::with_names(&render("export.md", context)?, &citations, &mounts))
    };
    Ok((format!("Answer from {author}"), Box::new(markdown)))
}

fn whole_answer(
    city: &CityView,
    WhichAnswer { agent, conversation, id }: WhichAnswer,
) -> Result<impl FnOnce() -> WholeAnswer + Send + use<>> {
    let (author, within) = (city.files().past_or_present(&agent)?.clone(), conversation.clone());
    let (before, limit) = (id.map(|id| id.saturating_add(1)), Some(LONGEST_TURN));
    let page = city.transcript(&ReadConversation { agent, conversation, before, limit })?;
    let hint = "Read the conversation to find the entry's id.";
    let none = || Error::new(Code::NotFound, "There is no such answer to export.", hint);
    let Answer { text, citations } = answer::ending_at(&page.entries, id).ok_or_else(none)?;
    let within = within.unwrap_or_else(ConversationId::main);
    let checker = Checker::new(city, &author, Some(&within), &[&text])?;
    Ok(move || {
        let citations = citations.unwrap_or_else(|| checker.check(vec![&text]));
        WholeAnswer { text, citations }
    })
}

/// For work off the writer's thread, which calls it with what it is about to show the caller.
fn reading_of(city: &CityView, caller: &Caller) -> impl FnOnce(Vec<String>) + use<> {
    let (remote, agent, conversation) = (city.remote(), caller.slug(), caller.conversation.clone());
    move |paths| {
        // The owner and external agents are in no conversation, and take no turns.
        let Some(conversation) = conversation else { return };
        remote.blocking_report(agent, Report::Used(conversation, vec![Item::Read(paths)]));
    }
}
