//! What turns changed in mounts, and undoing it.

mod diff;
mod task;
mod watch;

use std::{collections::HashSet, path::PathBuf};

use city_mounts::{
    LEDGER,
    checkpoints::{Checkpoints, Limits, Turn, protection},
};
use city_protocol::{
    Code, ConversationId, DeliberationId, Error, Result, Slug,
    agent::{Access, Agent, Mount},
    change::{Change, ChangeId, Protection},
    commands::ChangesCall,
};

use super::{Caller, Message, Reply, Writer, dispatch::later};
use crate::{logged, now, session::Report};
pub use watch::{Plan, Watch};

/// A city's changes as the owner may see them now. It is used away from the writer's thread.
struct Archive {
    folder: PathBuf,
    /// The committees whose members' work may be seen.
    open: HashSet<DeliberationId>,
}

impl Archive {
    fn checkpoints(&self) -> Result<Checkpoints> {
        Checkpoints::open(&self.folder, Limits::default())
    }

    /// A change may hold the work of a turn that ran alongside it, and so shares that one's seal.
    fn hides(&self, change: &Change) -> bool {
        let is_sealed = |agent: &Slug, conversation: &ConversationId| {
            !agent.is_seat() && conversation.committee().is_some_and(|id| !self.open.contains(&id))
        };
        is_sealed(&change.agent, &change.conversation)
            || change.alongside.iter().any(|it| is_sealed(&it.agent, &it.conversation))
    }

    fn unsealed(&self, id: &ChangeId) -> Result<Checkpoints> {
        let checkpoints = self.checkpoints()?;
        self.refuse_sealed(&checkpoints.change(id)?).and(Ok(checkpoints))
    }

    fn refuse_sealed(&self, change: &Change) -> Result<()> {
        if !self.hides(change) {
            return Ok(());
        }
        let message = "These files may hold a committee member's sealed work.";
        Err(Error::new(Code::Sealed, message, "They open when positions are revealed."))
    }
}

impl Writer {
    pub(super) fn answer_changes(&mut self, _: &Caller, call: ChangesCall) -> Result<Reply> {
        use ChangesCall::*;
        let archive = self.archive();
        match call {
            ChangesList(input, reply) => {
                let agent = input.agent.map(|it| self.files.agent(&it).map(|it| it.slug.clone()));
                let agent = agent.transpose()?;
                later(move || {
                    let mut changes = archive.checkpoints()?.changes()?;
                    changes.retain(|change| {
                        agent.as_ref().is_none_or(|it| *it == change.agent)
                            && input
                                .conversation
                                .as_ref()
                                .is_none_or(|it| *it == change.conversation)
                            && !archive.hides(change)
                    });
                    reply.with(changes)
                })
            }
            ChangesShow(input, reply) => later(move || {
                let (id, skip) = (&input.change_id, input.skip.unwrap_or(0) as usize);
                reply.with(archive.unsealed(id)?.files(id, skip)?)
            }),
            ChangesDiff(input, reply) => {
                let parser = self.hub.parser.clone();
                later(move || {
                    let id = &input.change_id;
                    let (name, versions) = archive.unsealed(id)?.versions(id, &input.path)?;
                    reply.with(diff::diff(&parser, "turn", &name, &versions))
                })
            }
            ChangesUndo(input, reply) => {
                let tell = self.teller();
                later(move || {
                    let (id, path) = (&input.change_id, input.path.as_deref());
                    let checkpoints = archive.unsealed(id)?;
                    let report = checkpoints.undo(id, path)?;
                    logged(checkpoints.change(id)).into_iter().for_each(tell);
                    reply.with(report)
                })
            }
            ChangesProtection(input, reply) => {
                let agent = self.fresh_files().agent(&input.agent)?.clone();
                let (mounts, hidden) = (writable(agent.mounts), self.hidden());
                let is_launched = self.is_launched(&agent.slug);
                later(move || {
                    let assess = |mount: &Mount| match is_launched {
                        true => protection(mount, &hidden, &Limits::default()),
                        false => unwatched(mount),
                    };
                    reply.with(mounts.iter().map(assess).collect())
                })
            }
        }
    }

    /// Nothing for an agent that can change no mount.
    pub(super) fn plan_checkpoint(
        &self,
        agent: &Agent,
        conversation: &ConversationId,
    ) -> Option<Plan> {
        let mut mounts = writable(self.own_mounts(&agent.slug, conversation));
        // What happens in a task's worktree is reviewed on its branch.
        mounts.retain(|mount| agent.mounts.iter().any(|own| own.target == mount.target));
        mounts.first()?;
        // The core writes a ledger at any time, which is no turn's work to undo.
        let homes = mounts.iter().map(|mount| mount.target.clone()).chain(self.ledger_repository());
        let hidden = self.hidden().into_iter().chain(homes.map(|it| it.join(LEDGER))).collect();
        let (agent, conversation) = (agent.slug.clone(), conversation.clone());
        let turn = Turn { agent, conversation, mounts, hidden };
        Some(Plan { folder: self.checkpoint_folder(), turn })
    }

    /// Records the turns that the last core died in, and shows those that it had no time to.
    pub(super) fn recover_changes(&self) {
        let (folder, tell) = (self.checkpoint_folder(), self.teller());
        if !folder.exists() {
            return;
        }
        let recover = move || {
            let checkpoints = Checkpoints::open(&folder, Limits::default())?;
            logged(checkpoints.recover());
            let mut agents = HashSet::new();
            let changes = checkpoints.changes()?.into_iter();
            changes.filter(|newest| agents.insert(newest.agent.clone())).for_each(tell);
            checkpoints.tidy(now())
        };
        self.hub.sessions.spawn_blocking_on(|| logged(recover()), &self.runtime);
    }

    fn checkpoint_folder(&self) -> PathBuf {
        self.hub.private_folder(&self.place.id).join("checkpoints")
    }

    /// The files of a committee that ended unrevealed are in the owner's folders all the same, and
    /// must not be beyond undoing.
    fn archive(&self) -> Archive {
        let open = self.committees.iter().filter(|(_, sitting)| {
            let record = sitting.committee.record();
            record.reveal.is_some() || record.status.is_over()
        });
        Archive { folder: self.checkpoint_folder(), open: open.map(|it| it.0.clone()).collect() }
    }

    /// Has the writer show a change, from another thread.
    fn teller(&self) -> impl Fn(Change) + use<> {
        let inbox = self.inbox.clone();
        move |change| {
            let agent = change.agent.clone();
            inbox.blocking_send(Message::Report { agent, report: Report::Changed(change) }).ok();
        }
    }
}

fn writable(mut mounts: Vec<Mount>) -> Vec<Mount> {
    mounts.retain(|it| it.access == Access::Write && !it.missing);
    mounts
}

fn unwatched(mount: &Mount) -> Protection {
    let why = "City Hall does not start this agent, so it cannot take a checkpoint first.";
    Protection { mount: mount.name.clone(), protected: false, notes: vec![why.to_owned()] }
}
