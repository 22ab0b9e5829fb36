//! The commands about documents: whose mounts are meant, and nothing slow on the writer's thread.

use std::{collections::HashSet, path::Path, sync::Arc};

use city_library::{Library, Reader, cites_documents};
use city_protocol::{
    Actor, Code, Error, Nothing, Result, Slug, Text,
    agent::Agent,
    commands::{Declaration, DocumentsCall},
    conversation::{EntryBody, ReadConversation},
    document::Source,
    frame::Request,
};
use city_store::CityFiles;
use serde_json::Value;

use super::{Caller, Credential, Reply, Writer, dispatch::later};
use crate::{
    handing,
    hub::{Hub, Place},
    logged,
};

pub fn library(hub: &Hub, place: &Place, files: &CityFiles) -> Arc<Library> {
    let mut hidden = files.hidden();
    hidden.push(hub.config.home.clone());
    Library::new(hub.private_folder(&place.id).join("library"), hidden, hub.parser.clone())
}

impl Writer {
    pub(super) fn answer_documents(
        &mut self,
        caller: &Caller,
        call: DocumentsCall,
    ) -> Result<Reply> {
        use DocumentsCall::*;
        match call {
            DocumentsList(input, reply) => {
                let reader = self.reader(caller, input.agent.as_ref())?;
                later(move || reply.with(reader.list(&input)?))
            }
            DocumentsRead(input, reply) => {
                let reader = self.reader(caller, input.agent.as_ref())?;
                let note = self.reading_of(caller);
                later(move || {
                    let part = reader.read(&input)?;
                    note(vec![part.path.clone()]);
                    reply.with(part)
                })
            }
            DocumentsSearch(input, reply) => {
                let reader = self.reader(caller, input.agent.as_ref())?;
                let note = self.reading_of(caller);
                later(move || {
                    let found = reader.search(&input)?;
                    note(found.hits.iter().map(|hit| hit.path.clone()).collect());
                    reply.with(found)
                })
            }
            DocumentsSave(input, reply) => {
                let reader = self.reader(caller, input.agent.as_ref())?;
                let agent = self.whose(caller, input.agent.as_ref())?;
                let writing = self.writing(&agent, caller.conversation.as_ref());
                later(move || {
                    let path = reader.place_to_save(&input.path)?;
                    reply.with(writing.at(path, move || reader.save(&input))?)
                })
            }
            DocumentsStatus(input, reply) => {
                let reader = self.reader(caller, Some(&input.agent))?;
                later(move || reply.with(reader.status()?))
            }
            DocumentsPreview(input, reply) => {
                let reader = self.reader(caller, Some(&input.agent))?;
                later(move || reply.with(reader.preview(&input.reference)?))
            }
            DocumentsOpen(input, reply) => {
                let reader = self.reader(caller, Some(&input.agent))?;
                later(move || {
                    let path = reader.real_path(&input.reference)?;
                    handing::open(&path, input.folder == Some(true)).and(reply.with(Nothing {}))
                })
            }
            DocumentsExport(input, reply) => {
                let (title, markdown) = self.exported(caller, &input.source)?;
                later(move || reply.with(handing::export(&title, &markdown, &input)?))
            }
        }
    }

    fn whose(&self, caller: &Caller, named: Option<&Text>) -> Result<Slug> {
        match named {
            None => Ok(caller.slug()),
            Some(named) if caller.actor == Actor::Owner => {
                Ok(self.files.agent(named)?.slug.clone())
            }
            Some(_) => {
                let message = "An agent reads only its own folders.";
                Err(Error::new(Code::Forbidden, message, "Leave `agent` out."))
            }
        }
    }

    fn reader(&mut self, caller: &Caller, named: Option<&Text>) -> Result<Reader> {
        self.refresh();
        let agent = self.whose(caller, named)?;
        let mut mounts = self.reach(&agent, caller.conversation.as_ref());
        // An agent that is in no conversation is lent every result that it verifies.
        let committees = self.committees.keys().filter(|_| caller.conversation.is_none());
        mounts.extend(committees.flat_map(|committee| self.lent(&agent, committee)));
        Ok(self.library.reader(mounts))
    }

    /// The work of reading the office files that a committee's verb cites, if it cites any.
    pub(super) fn cited_documents(
        &mut self,
        credential: &Credential,
        request: &Request,
    ) -> Option<impl FnOnce() + use<>> {
        if !["committee.", "task."].iter().any(|family| request.command.starts_with(family)) {
            return None;
        }
        let fields = request.input.as_object()?.values();
        let items = fields.flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), |all| all));
        let texts = items.filter_map(Value::as_str).filter(|text| cites_documents(text));
        let texts: Vec<_> = texts.map(str::to_owned).collect();
        texts.first()?;
        let command = Declaration::find(&request.command).ok()?;
        let caller = self.authorise(credential, request.acting_as.as_deref(), command).ok()?;
        let reader = self.reader(&caller, None).ok()?;
        Some(move || drop(reader.check_citations(texts.iter().map(String::as_str))))
    }

    /// Indexes what has just been mounted, and forgets the text of what nobody has any more.
    pub(super) fn follow_mounts(&self, before: &[Agent]) {
        fn targets(roster: &[Agent]) -> HashSet<&Path> {
            roster.iter().flat_map(|it| &it.mounts).map(|mount| mount.target.as_path()).collect()
        }
        let roster = self.roster();
        let (were, are) = (targets(before), targets(&roster));
        if !were.is_subset(&are) {
            self.library.keep_only(are.iter().copied());
        }
        for target in are.difference(&were) {
            logged(self.library.take_in(target));
        }
    }

    /// A title, and the Markdown.
    fn exported(&self, caller: &Caller, source: &Source) -> Result<(String, String)> {
        let (agent, conversation, id) = match source.clone() {
            Source::Answer { agent, conversation, id } => (agent, conversation, id),
            Source::Act { deliberation_id } => {
                let committee = self.visible(caller, Some(deliberation_id))?;
                let question = committee.record().brief.question.to_string();
                return Ok((question, self.act(committee)?.markdown));
            }
        };
        let title = format!("Answer from {}", self.files.agent(&agent)?.name);
        let (before, limit) = (id.map(|id| id.saturating_add(1)), id.and(Some(1)));
        let page = self.transcript(&ReadConversation { agent, conversation, before, limit })?;
        let said = page.entries.into_iter().rev().find_map(|entry| match entry.body {
            EntryBody::Said { text } if id.is_none_or(|id| id == entry.id) => Some(text),
            _ => None,
        });
        let hint = "Read the conversation to find the entry's id.";
        let none = || Error::new(Code::NotFound, "There is no such answer to export.", hint);
        Ok((title, said.ok_or_else(none)?))
    }
}
