//! Which mounts an agent can reach.

use city_protocol::{
    Code, ConversationId, DeliberationId, Error, Result, Slug, Text,
    agent::{Access, Mount},
    committee::Status,
};

use super::{Writer, office::OFFICES};

impl Writer {
    /// An agent's own mounts, the files that it was sent, and what it is lent for a conversation.
    pub(super) fn reach(&self, agent: &Slug, conversation: Option<&ConversationId>) -> Vec<Mount> {
        let mut mounts = self.agent(agent).map(|agent| agent.mounts.clone()).unwrap_or_default();
        mounts.extend(self.attached_mount(agent));
        if conversation.is_some_and(|it| self.only_gives_a_view(agent, it)) {
            mounts.iter_mut().for_each(|mount| mount.access = Access::Read);
        }
        let committee = conversation.and_then(ConversationId::committee);
        mounts.extend(committee.map(|committee| self.lent(agent, &committee)).unwrap_or_default());
        OFFICES.iter().for_each(|office| office.reach(self, agent, conversation, &mut mounts));
        mounts
    }

    /// A member does so until a decision names it to carry that out or to check it.
    fn only_gives_a_view(&self, agent: &Slug, conversation: &ConversationId) -> bool {
        let Some(id) = conversation.committee() else {
            return matches!(conversation.kind(), "motion" | "amendment") && !agent.is_seat();
        };
        let decisions = self.committees.get(&id).map(|it| &it.committee.record().decisions);
        let mut named = decisions.into_iter().flatten().flat_map(|it| [&it.executor, &it.verifier]);
        !agent.is_seat() && !named.any(|named| named == agent)
    }

    /// The mounts on an agent's card, where they are for this conversation: a task has worktrees.
    pub(super) fn own_mounts(&self, agent: &Slug, conversation: &ConversationId) -> Vec<Mount> {
        let own = self.agent(agent).map(|agent| agent.mounts.as_slice()).unwrap_or_default();
        let mut mounts = self.reach(agent, Some(conversation));
        mounts.retain(|mount| own.iter().any(|own| own.name == mount.name));
        mounts
    }

    /// The executor's mounts that `verifier` may read until its verdict, and does not have itself.
    pub(super) fn lent(&self, verifier: &Slug, committee: &DeliberationId) -> Vec<Mount> {
        let lent = || {
            let committee = &self.committees.get(committee)?.committee;
            let decision = committee.latest_decision().filter(|decision| {
                committee.record().status == Status::Verifying && decision.verifier == *verifier
            })?;
            let (result, own) =
                (&decision.submission.as_ref()?.mounts, &self.agent(verifier)?.mounts);
            let mut theirs = self.agent(&decision.executor)?.mounts.clone();
            decision.task_id.iter().for_each(|task| self.move_to_worktrees(task, &mut theirs));
            let lent =
                theirs.iter().filter(|mount| result.contains(&mount.name)).filter_map(|mount| {
                    let name = match own.iter().find(|own| own.name == mount.name) {
                        Some(own) if own.target == mount.target => return None,
                        Some(_) => renamed(&mount.name, own)?,
                        None => mount.name.clone(),
                    };
                    Some(Mount { name, access: Access::Read, ..mount.clone() })
                });
            Some(lent.collect())
        };
        lent().unwrap_or_default()
    }

    /// The write mounts that hold `files`. With no file named, the result could be in any of them.
    pub(super) fn result_mounts(&self, executor: &Slug, files: &[Text]) -> Result<Vec<Slug>> {
        let mut writable = self.reach(executor, None);
        writable.retain(|mount| mount.access == Access::Write);
        let mut places = writable.clone();
        for task in self.annals()?.worktrees.open() {
            let mut moved = writable.clone();
            self.move_to_worktrees(task, &mut moved);
            places.extend(moved);
        }
        let mut names = Vec::new();
        for file in files {
            let mount =
                city_mounts::mount_of(&places, file).ok_or_else(|| outside(file, &writable))?;
            names.push(mount.name.clone());
        }
        writable.retain(|mount| files.is_empty() || names.contains(&mount.name));
        Ok(writable.into_iter().map(|mount| mount.name).collect())
    }
}

pub fn renamed(name: &Slug, own: &[Mount]) -> Option<Slug> {
    let name: String = name.as_str().chars().take(60).collect();
    let candidates = (1..=own.len() + 1).filter_map(|n| format!("result-{n}-{name}").parse().ok());
    candidates.into_iter().find(|candidate| own.iter().all(|mount| mount.name != *candidate))
}

fn outside(file: &str, writable: &[Mount]) -> Error {
    let file: String = file.chars().take(200).collect();
    let names: Vec<_> = writable.iter().map(|mount| mount.name.as_str()).collect();
    let hint = match names.as_slice() {
        [] => {
            "You have none: leave `files` out, and put the result itself in `summary`.".to_owned()
        }
        names => format!("Write each as mount/path, with one of: {}.", names.join(", ")),
    };
    let message = format!("`files` was refused: `{file}` is not in a mount that you can change.");
    Error::new(Code::InvalidInput, message, hint)
}
