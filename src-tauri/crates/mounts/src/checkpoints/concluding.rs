//! Turns all that was seen during a turn into the change that the owner is shown.

use std::collections::{HashMap, HashSet};

use city_protocol::{Result, change::Change};
use jiff::Timestamp;

use super::{
    Checkpoints,
    authors::{Cause, Deed, Evidence},
    edits::Edit,
    history,
    item::Item,
    passing,
    record::{Ending, Head, Record},
    rows::Rows,
};

impl Checkpoints {
    pub(super) fn conclude(
        &self,
        mut record: Record,
        last_alive: Option<i64>,
        may_act_unseen: bool,
    ) -> Result<Option<Change>> {
        let (id, mut met, mut others) = (record.head.id.clone(), HashSet::new(), Vec::new());
        for (other, agent, conversation) in self.presence.met(&id) {
            let acts = self.records.get(&other).ok().flatten().map(|it| it.acts);
            others.push((agent.clone(), acts.unwrap_or_default()));
            if met.insert((agent.clone(), conversation.clone())) {
                record.head.alongside.push((agent, conversation));
            }
        }
        let is_reported = record.is_reported;
        Evidence { own: &record.acts, others: &others, is_reported, last_alive }
            .judge(&mut record.edits);
        if record.head.after_turn {
            self.excuse_undoing(&mut record)?;
        }
        record.edits.retain(|edit| edit.cause.is_agent_s() || !is_only_touched(edit));
        let joined = Rows::of([&record]).into_edits();
        let passing = passing::versions(&record, &joined);
        record.edits = joined.into_iter().chain(passing).collect();
        history::keep_harm(&mut record.edits, super::nanoseconds_of(record.head.started_at));

        // What a command left running may have done what seems to be the work of others.
        let may_have_lingered = may_act_unseen
            || last_alive.is_some()
            || record.acts.iter().any(|act| matches!(act.deed, Deed::Command(_)));
        let is_unclaimed =
            |edit: &Edit| !matches!(edit.cause, Cause::Another(_)) && !edit.is_folder_s_date();
        let counts = Rows::of([&record]).counts();
        let matters = counts.files > 0
            || (counts.others > 0 && may_have_lingered && record.edits.iter().any(is_unclaimed));
        if matters {
            // Commands are words of a conversation, which may be erased. Only a turn that ran
            // alongside still needs them, and tidying drops those.
            record.acts.retain(|_| !others.is_empty());
            let at = Timestamp::now().into();
            record.head.ending =
                Some(Ending { at, used: at, cut_short: last_alive.is_some(), counts });
            self.records.put(&record).and_then(|()| self.index()?.put(&record.head))?;
        } else {
            self.records.forget(&id)?;
        }
        self.presence.clear(&id).and(Ok(record.head.change()))
    }

    /// An undo may run after a turn, and is no work of what the turn left running.
    fn excuse_undoing(&self, record: &mut Record) -> Result<()> {
        let mut undone = HashMap::<_, Vec<Option<Item>>>::new();
        let since = record.head.started_at;
        let is_undone = |it: &Head| it.ending.is_some_and(|it| it.used > it.at && it.used >= since);
        let heads = self.index()?.heads(usize::MAX, is_undone)?;
        for head in heads {
            for edit in self.records.get(&head.id)?.into_iter().flat_map(|it| it.edits) {
                undone.entry(edit.path).or_default().extend([edit.before, edit.after]);
            }
        }
        record.edits.retain(|edit| {
            let is_it = |put: &Option<Item>| match (put, &edit.after) {
                (Some(put), Some(after)) => {
                    put.holds_the_same(after) || put.facts.is_unwritten(&after.facts)
                }
                (put, after) => put == after,
            };
            !undone.get(&edit.path).is_some_and(|versions| versions.iter().any(is_it))
        });
        Ok(())
    }
}

/// As a file is when a sync client writes it again, or an app notes that it was opened.
fn is_only_touched(edit: &Edit) -> bool {
    edit.both().is_some_and(|(before, after)| before.is_like(after) && !before.is_folder())
}
