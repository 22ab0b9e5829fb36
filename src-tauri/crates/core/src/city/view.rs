//! All that a feature may read of its city.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use city_gate::Owner;
use city_library::Library;
use city_protocol::{
    Actor, ConversationId, DeliberationId, EnvelopeId, Error, Result, Slug, TaskId, Time,
    adoption::Finding,
    agent::{Agent, Mount},
    backup::Setback,
    conversation::{Attachment, AttachmentId, Entry, Outcome, ReadConversation, Transcript},
    usage::Pause,
};
use city_rules::recorded::Recorded;
use city_store::{
    Attachments, CityFiles,
    database::{Mail, Messages},
};
use ref_cast::RefCast;
use serde_json::Value;
use tokio::runtime::Handle;

use super::{
    OpenCity, access::Caller, features::Remembered, journals::LoadedCommittee, reach, setbacks,
    slow::Remote, turns,
};
use crate::hub::{CityLocation, Hub};

#[derive(RefCast)]
#[repr(transparent)]
pub struct CityView(OpenCity);

impl OpenCity {
    pub(super) fn view(&self) -> &CityView {
        CityView::ref_cast(self)
    }
}

impl CityView {
    /// A feature's own state, whose fields no other can see.
    pub fn own<T: Remembered>(&self) -> &T {
        T::among(&self.0.features)
    }

    pub fn now(&self) -> Time {
        self.0.clock.now()
    }

    /// What the city's journal adds up to, unless that is damaged.
    pub fn recorded(&self) -> Result<&Recorded> {
        self.0.journals.recorded()
    }

    /// How many events the city's journal holds.
    pub fn last_seq(&self) -> u32 {
        self.0.journals.last_seq()
    }

    pub fn committees(&self) -> &BTreeMap<DeliberationId, LoadedCommittee> {
        self.0.journals.committees()
    }

    /// Refuses a committee whose journal is damaged.
    pub fn check_committee(&self, id: &DeliberationId) -> Result<()> {
        self.0.journals.check_committee(id)
    }

    pub fn files(&self) -> &CityFiles {
        &self.0.files
    }

    pub fn location(&self) -> &CityLocation {
        &self.0.location
    }

    pub fn private_folder(&self) -> PathBuf {
        self.0.hub.private_folder(&self.0.location.id)
    }

    pub fn library(&self) -> &Arc<Library> {
        &self.0.library
    }

    /// What all cities share.
    pub fn hub(&self) -> &Arc<Hub> {
        &self.0.hub
    }

    pub fn runtime(&self) -> &Handle {
        &self.0.runtime
    }

    pub fn remote(&self) -> Remote {
        Remote::to(&self.0)
    }

    /// The reply to a request that has had its effect already.
    pub fn stored_reply(&self, request: &str) -> Result<Option<Value>> {
        self.0.database.reply(request)
    }

    /// All that has been said, for reading on another thread.
    pub fn messages(&self) -> Messages {
        self.0.database.messages()
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.0.findings()
    }

    pub fn has_seen(&self, what: &str) -> bool {
        self.0.has_seen(what)
    }

    pub fn is_foreign(&self) -> bool {
        self.0.is_foreign()
    }

    pub fn agent(&self, slug: &Slug) -> Option<&Agent> {
        self.0.agent(slug)
    }

    pub fn falls_to_owner(&self, actor: &Actor) -> bool {
        self.0.falls_to_owner(actor)
    }

    pub fn hidden(&self) -> Vec<PathBuf> {
        self.0.hidden()
    }

    pub fn is_external(&self, slug: &Slug) -> bool {
        self.0.is_external(slug)
    }

    pub fn is_launched(&self, slug: &Slug) -> bool {
        self.0.is_launched(slug)
    }

    pub fn roster(&self) -> Vec<Agent> {
        self.0.roster()
    }

    pub fn own_mounts(&self, agent: &Slug, conversation: &ConversationId) -> Vec<Mount> {
        reach::own_mounts(&self.0, agent, conversation)
    }

    pub fn reach(&self, agent: &Slug, conversation: Option<&ConversationId>) -> Vec<Mount> {
        reach::reach(&self.0, agent, conversation)
    }

    pub fn setbacks(&self) -> Vec<Setback> {
        setbacks::setbacks(&self.0)
    }

    pub fn attach(
        &self,
        agent: &Slug,
        conversation: &ConversationId,
        ids: &[AttachmentId],
    ) -> Result<Vec<Attachment>> {
        turns::attach(&self.0, agent, conversation, ids)
    }

    pub fn attachments(&self) -> Attachments {
        turns::attachments(&self.0)
    }

    pub fn paused(&self) -> Option<Pause> {
        turns::paused(&self.0)
    }

    pub fn owner_is_seat(&self) -> Result<bool> {
        turns::owner_is_seat(&self.0)
    }

    pub fn gate_for_commands(&self, agent: &Slug, task: &TaskId) -> Owner {
        turns::gate_for_commands(&self.0, agent, task)
    }

    pub fn depth(&self) -> u32 {
        turns::depth(&self.0)
    }

    pub fn is_rate_limited(&self, agent: &Slug) -> bool {
        turns::is_rate_limited(&self.0, agent)
    }

    pub fn mail_for(&self, agent: &Slug) -> impl Iterator<Item = (&Mail, bool)> + use<'_> {
        turns::mail_for(&self.0, agent)
    }

    pub fn running_mail(&self) -> impl Iterator<Item = &Mail> {
        turns::running_mail(&self.0)
    }

    pub fn trouble(&self, agent: &Slug) -> Option<&Error> {
        turns::trouble(&self.0, agent)
    }

    pub fn outcome(&self, id: &EnvelopeId) -> Result<Outcome> {
        turns::outcome(&self.0, id)
    }

    pub fn check_unsealed(&self, caller: &Caller) -> Result<()> {
        turns::check_unsealed(&self.0, caller)
    }

    pub fn is_sealed(&self, agent: &Slug, conversation: &ConversationId) -> bool {
        turns::is_sealed(&self.0, agent, conversation)
    }

    pub fn last_entries(
        &self,
        agent: &Slug,
        conversation: &ConversationId,
        most: u32,
    ) -> Result<Vec<Entry>> {
        turns::last_entries(&self.0, agent, conversation, most)
    }

    pub fn transcript(&self, input: &ReadConversation) -> Result<Transcript> {
        turns::transcript(&self.0, input)
    }

    pub fn anyone_awaits_agreement(&self) -> bool {
        turns::anyone_awaits_agreement(&self.0)
    }
}
