//! All that a feature may read of its city.

use city_library::Library;
use city_protocol::{
    adoption::Finding,
    conversation::{Entry, Outcome, ReadConversation, Transcript},
    permission::Approvals,
};
use city_rules::recorded::Recorded;
use city_store::{
    CityFiles, Seen,
    database::{Annexes, Messages},
};
use ref_cast::RefCast;

use super::{
    OpenCity,
    base::Computer,
    features::Remembered,
    journals::{Journals, LoadedCommittee},
    reach,
    slow::Remote,
    turns::Turns,
};
use crate::{hub::CityLocation, prelude::*};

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

    pub fn journals(&self) -> &Journals {
        &self.0.journals
    }

    /// What the city's journal adds up to, unless that is damaged.
    pub fn recorded(&self) -> Result<&Recorded> {
        self.0.journals.recorded()
    }

    pub fn committees(&self) -> &BTreeMap<DeliberationId, LoadedCommittee> {
        self.0.journals.committees()
    }

    pub fn files(&self) -> &CityFiles {
        &self.0.files
    }

    pub fn agent(&self, slug: &Slug) -> Option<&Agent> {
        self.0.files.find(slug)
    }

    pub fn location(&self) -> &CityLocation {
        &self.0.location
    }

    pub fn private_folder(&self) -> &Path {
        &self.0.private_folder
    }

    pub fn hidden(&self) -> Vec<PathBuf> {
        self.0.hidden()
    }

    pub fn library(&self) -> &Arc<Library> {
        &self.0.library
    }

    pub fn computer(&self) -> &Computer {
        &self.0.computer
    }

    pub fn remote(&self) -> Remote {
        Remote::to(&self.0)
    }

    pub fn turns(&self) -> &Turns {
        &self.0.turns
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.0.findings()
    }

    /// Whether the owner has seen this on this computer. No import or restore can make that so.
    pub fn has_seen(&self, what: &str) -> bool {
        Seen::read(self.private_folder()).has(what)
    }

    pub fn reach(&self, agent: &Slug, conversation: Option<&ConversationId>) -> Vec<Mount> {
        reach::reach(self, agent, conversation)
    }

    /// Whether the owner is asked before an agent changes a file.
    pub fn asks_before_changes(&self, agent: &Slug) -> bool {
        self.agent(agent).is_none_or(|agent| match agent.approvals {
            Some(chosen) => chosen == Approvals::Ask,
            None => !agent.caged || self.0.hub.machine.lacks_cage(),
        })
    }

    pub fn owner_is_seat(&self) -> Result<bool> {
        self.0.owner_is_seat()
    }

    /// The reply to a request that has had its effect already.
    pub fn stored_reply(&self, request: &str) -> Result<Option<Value>> {
        self.0.database.reply(request)
    }

    /// How one of the owner's questions ended.
    pub fn outcome(&self, id: &EnvelopeId) -> Result<Option<Outcome>> {
        self.0.database.outcome(id)
    }

    /// All that has been said, for reading on another thread.
    pub fn messages(&self) -> Messages {
        self.0.database.messages()
    }

    pub fn annexes(&self) -> Annexes<'_> {
        self.0.database.annexes()
    }

    /// The copies of the private folder that the city's backups hold.
    pub fn private_copies(&self) -> Vec<PathBuf> {
        let CityLocation { id, owner, .. } = self.location();
        self.0.hub.home_of(id, owner).private_copies(id)
    }

    pub fn last_entries(
        &self,
        agent: &Slug,
        within: &ConversationId,
        n: u32,
    ) -> Result<Vec<Entry>> {
        self.0.database.entries(agent, within, u32::MAX, n)
    }

    pub fn transcript(&self, input: &ReadConversation) -> Result<Transcript> {
        self.0.turns.transcript(&self.0, input)
    }
}
