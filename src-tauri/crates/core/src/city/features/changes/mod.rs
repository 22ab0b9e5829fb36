//! What turns changed in mounts, and undoing it.

mod agreements;
mod archive;
mod diff;
mod fence;
mod watch;

use std::collections::HashMap;

use city_mounts::{LEDGER, checkpoints::Turn};
use city_protocol::{
    change::{AgreeToLoss, Change, Protection, UndoChange},
    commands::ChangesCall,
};

use super::{ledger_folder, prelude::*};
use crate::session::Report;
use agreements::Agreements;
use archive::{Archive, Subject};
pub use archive::{Direction, protection};
pub use fence::Fence;
use watch::Watcher;
pub use watch::{Plan, Recorder, Watch};

#[derive(Default)]
pub struct Memory {
    /// For each agent, that of its latest turn.
    recorders: HashMap<Slug, Recorder>,
    /// What the owner was last told that each agent is kept from.
    told: HashMap<Slug, Option<String>>,
}

pub struct ChangesFeature;

impl Feature for ChangesFeature {
    fn opened(&self, city: &CityView) {
        let (archive, computer) = (archive(city), city.computer());
        if archive::folder(&archive.private_folder).exists() {
            computer.tasks.spawn_blocking_on(move || logged(archive.recover()), &computer.runtime);
        }
    }

    fn equip(&self, city: &CityView, outfit: &mut Outfit) -> Result<()> {
        outfit.checkpoint = plan_checkpoint(city, outfit.agent, outfit.conversation);
        Ok(())
    }

    fn powers(
        &self,
        city: &CityView,
        of: (&Agent, &ConversationId),
        to: &mut Powers,
    ) -> Result<()> {
        to.agreed_to_loss = agreed_to_loss(city, &of.0.mounts);
        Ok(())
    }
}

/// A turn has its checkpoint. The owner is told of its fence, unless they know.
pub fn watched(city: &mut Effects, agent: &Slug, recorder: Recorder, fence: &Fence) {
    let Memory { recorders, told } = city.own_mut::<Memory>();
    recorders.insert(agent.clone(), recorder);
    let word = fence.word_to_owner();
    if let Some(word) =
        word.clone().filter(|_| told.insert(agent.clone(), word.clone()) != Some(word))
    {
        city.notice(agent, word);
    }
}

/// Has one of the city's tools change files, as part of an agent's turn or else as a change of its own.
pub struct Writing {
    recorder: Option<Recorder>,
    plan: Option<Plan>,
    tell: Box<dyn Fn(Change) + Send>,
}

impl Writing {
    pub fn at<T: Send + 'static>(
        self,
        paths: Vec<PathBuf>,
        write: impl Fn() -> Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        let write = Arc::new(move |watcher: Option<&mut Watcher>| match watcher {
            Some(watcher) => watcher.write(&paths, &write),
            None => write(),
        });
        let shared = write.clone();
        let in_turn = self.recorder.and_then(|it| it.with(move |watcher| shared(Some(watcher))));
        in_turn.unwrap_or_else(|| {
            let Some(plan) = self.plan else { return write(None) };
            let (mut watcher, recovered) = Watcher::begin(plan, &|| false);
            let written = write(Some(&mut watcher));
            recovered.into_iter().chain(logged(watcher.end()).flatten()).for_each(self.tell);
            written
        })
    }
}

/// The fields that the commands for a turn and for a task have in common.
macro_rules! choice {
    ($input:ident) => {
        city_mounts::checkpoints::Choice {
            path: $input.path,
            rows: $input.rows,
            also: $input.also.unwrap_or_default(),
            others: $input.others == Some(true),
        }
    };
}
pub(super) use choice;

pub fn answer_changes(city: &mut Effects, _: &Caller, call: ChangesCall) -> Result<Reply> {
    use ChangesCall::*;
    let archive = archive(city);
    let go = |archive: &Archive, direction, input: UndoChange| {
        archive.go(direction, &Subject::Turn(input.change_id), &choice!(input))
    };
    match call {
        ChangesList(input, reply) => {
            let agent = input.agent.as_ref().map(|it| Ok(city.files().agent(it)?.slug.clone()));
            later(move || reply.with(archive.list(agent, &input)?))
        }
        ChangesShow(input, reply) => {
            later(move || reply.with(archive.of_turn(input.change_id, input.skip.unwrap_or(0))?))
        }
        ChangesDiff(input, reply) => later(move || {
            reply.with(archive.compare(&Subject::Turn(input.change_id), &input.path, input.row)?)
        }),
        ChangesUndo(input, reply) => {
            later(move || reply.with(go(&archive, Direction::Undo, input)?))
        }
        ChangesRedo(input, reply) => {
            later(move || reply.with(go(&archive, Direction::Redo, input)?))
        }
        ChangesAgree(input, reply) => {
            agree_to_loss(city, &input).and(reply.with(Nothing {})).map(Reply::Now)
        }
        ChangesProtection(input, reply) => {
            let agent = city.refresh().agent(&input.agent)?.clone();
            let (mounts, hidden) = (writable(agent.mounts), unwatched_places(city));
            let is_launched = city.files().is_launched(&agent.slug);
            later(move || {
                let assess = |mount: &Mount| match is_launched {
                    true => protection(&archive.private_folder, mount, &hidden),
                    false => unwatched(mount),
                };
                reply.with(mounts.iter().map(assess).collect())
            })
        }
    }
}

fn agree_to_loss(city: &mut Effects, input: &AgreeToLoss) -> Result<()> {
    let agent = city.refresh().agent(&input.agent)?;
    let mount = agent.mounts.iter().find(|it| it.name == input.mount).ok_or_else(|| {
        let message = format!("{} has no folder called `{}`.", agent.name, input.mount);
        Error::new(Code::NotFound, message, "Give the name of one of its mounts.")
    });
    let target = mount?.target.clone();
    city.mark_changed(Topic::Approvals, None);
    Agreements::of(city.private_folder()).set(&target, input.agreed)
}

/// Those of the mounts in which agents may change what cannot be brought back.
fn agreed_to_loss(city: &CityView, mounts: &[Mount]) -> Vec<PathBuf> {
    let mut agreed = Agreements::of(city.private_folder()).folders();
    agreed.retain(|folder| mounts.iter().any(|mount| mount.target == *folder));
    agreed
}

/// Nothing for an agent that can change no mount.
fn plan_checkpoint(city: &CityView, agent: &Agent, conversation: &ConversationId) -> Option<Plan> {
    let mut mounts = writable(city.reach(&agent.slug, Some(conversation)));
    // What happens in a task's worktree is reviewed on its branch.
    mounts.retain(|mount| {
        agent.mounts.iter().any(|own| (&own.name, &own.target) == (&mount.name, &mount.target))
    });
    mounts.first()?;
    let turn = Turn {
        agent: agent.slug.clone(),
        conversation: conversation.clone(),
        mounts,
        hidden: unwatched_places(city),
        is_git_guarded: false,
        is_reported: agent.runtime.is_named(),
        after_turn: false,
    };
    let agreed = agreed_to_loss(city, &agent.mounts);
    Some(Plan { folder: archive::folder(city.private_folder()), turn, agreed })
}

/// The core writes the ledger at any time, which is no turn's work to undo.
fn unwatched_places(city: &CityView) -> Vec<PathBuf> {
    city.hidden()
        .into_iter()
        .chain(ledger_folder::repository(city).map(|it| it.join(LEDGER)))
        .collect()
}

pub fn writing(city: &CityView, agent: &Slug, conversation: Option<&ConversationId>) -> Writing {
    let conversation = conversation.cloned().unwrap_or_else(ConversationId::main);
    let mut plan = city.agent(agent).and_then(|it| plan_checkpoint(city, it, &conversation));
    if let Some(Plan { turn, .. }) = &mut plan {
        // The paths that it names are all that it changes, and never in `.git`.
        (turn.is_reported, turn.is_git_guarded) = (true, true);
    }
    Writing {
        recorder: city.own::<Memory>().recorders.get(agent).cloned(),
        plan,
        tell: archive(city).tell,
    }
}

pub fn task_documents(city: &CityView, task: &TaskId) -> Result<(Archive, Subject)> {
    let conversation = ConversationId::of_task(&city.recorded()?.tasks.find(task)?.id);
    Ok((archive(city), Subject::Task(conversation)))
}

pub fn archive(city: &CityView) -> Archive {
    let remote = city.remote();
    let tell = move |it: Change| remote.blocking_report(it.agent.clone(), Report::Changed(it));
    let private_folder = city.private_folder().to_owned();
    Archive { private_folder, worker: city.computer().worker.clone(), tell: Box::new(tell) }
}

fn writable(mut mounts: Vec<Mount>) -> Vec<Mount> {
    mounts.retain(|it| it.access == Access::Write && !it.missing);
    mounts
}

/// Whoever starts such an agent has given it the folder themselves.
fn unwatched(mount: &Mount) -> Protection {
    let why =
        "City Hall does not start this agent, so it sees only what that saves with its tools.";
    Protection {
        mount: mount.name.clone(),
        protected: false,
        notes: vec![why.to_owned()],
        agreed: true,
    }
}
