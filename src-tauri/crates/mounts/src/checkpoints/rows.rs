//! The edits of one turn or several, as the rows that the owner sees and chooses among.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::Path,
};

use city_protocol::change::{Author, ChangeKind};

use super::{
    authors::Cause,
    count,
    edits::{Edit, Outcome},
    history,
    item::{Body, Item},
    moves,
    record::{Counts, Record, Watched, label},
};

/// One stretch of one author's work on one path.
pub struct Row {
    pub edit: Edit,
    /// The edits that it joins, counted through all of the turns. The first is the row's number.
    pub parts: Vec<usize>,
    /// The row of the path from which this one's file was moved, and the other way round.
    pub from: Option<usize>,
    pub to: Option<usize>,
    /// The row that is shown for it, if it is not shown itself.
    pub under: Option<Under>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Under {
    Row(usize),
    /// A folder that came, went or got a new date with what is inside it.
    Inside,
}

/// Which rows are meant. With nothing set, it is all of the agent's.
#[derive(Debug, Clone, Default)]
pub struct Choice {
    /// The agent's at or below this path. If it has none there, those of others.
    pub path: Option<String>,
    pub rows: Option<Vec<u32>>,
    /// These rows too.
    pub also: Vec<u32>,
    pub others: bool,
}

/// In the order of their paths, and then of time.
pub struct Rows {
    pub mounts: Vec<Watched>,
    pub rows: Vec<Row>,
}

impl Row {
    pub fn number(&self) -> u32 {
        self.parts[0].try_into().unwrap_or(u32::MAX)
    }

    pub fn is_agent_s(&self) -> bool {
        self.edit.cause.is_agent_s()
    }

    pub fn kind(&self) -> ChangeKind {
        match (&self.edit.before, &self.edit.after) {
            _ if self.from.is_some() => ChangeKind::Moved,
            (None, _) => ChangeKind::Added,
            (_, None) => ChangeKind::Removed,
            _ => ChangeKind::Changed,
        }
    }

    /// Whether the row goes on with a `later` edit of its path.
    fn takes(&self, later: &Edit) -> bool {
        let earlier = &self.edit;
        let follows = match (&earlier.after, &later.before) {
            (Some(left), Some(found)) => left.is_like(found),
            (left, found) => left == found,
        };
        let authors = [earlier, later].map(|edit| edit.cause.author());
        // What the agent surely wrote over may have been the owner's, and must stay within reach.
        let is_one_author = authors != [Author::Unsure, Author::Agent]
            && earlier.cause.is_agent_s() == later.cause.is_agent_s();
        follows
            && (later.is_folder_s_date()
                || earlier.is_folder_s_date()
                || (is_one_author && earlier.is_undone() == later.is_undone()))
    }

    fn join(&mut self, later: &Edit, part: usize) {
        let earlier = &mut self.edit;
        if !later.is_folder_s_date() {
            if earlier.is_folder_s_date() || later.cause.author() == Author::Unsure {
                earlier.cause = later.cause.clone();
            }
            (earlier.outcome, earlier.hindrance) = (later.outcome.clone(), later.hindrance.clone());
        }
        earlier.after = later.after.clone();
        self.parts.push(part);
    }
}

impl Rows {
    /// The turns are given oldest first.
    pub fn of<'a>(turns: impl IntoIterator<Item = &'a Record>) -> Self {
        let (mut mounts, mut edits) = (Vec::new(), Vec::new());
        for turn in turns {
            mounts.extend(turn.mounts.iter().cloned());
            edits.extend(&turn.edits);
        }
        let mut edits: Vec<_> = edits.into_iter().enumerate().collect();
        // A passing version must not part the work of one turn from that of the next.
        edits.sort_by_key(|(_, edit)| (edit.path(), edit.cause == Cause::Passing));
        let mut rows = Vec::<Row>::new();
        for (part, edit) in edits {
            match rows.last_mut().filter(|row| row.edit.path == edit.path && row.takes(edit)) {
                Some(row) => row.join(edit, part),
                None => rows.push(Row {
                    edit: edit.clone(),
                    parts: vec![part],
                    from: None,
                    to: None,
                    under: None,
                }),
            }
        }
        rows.retain(|row| !row.edit.changes_nothing());
        moves::pair(&mut rows);
        let mut all = Self { mounts, rows };
        all.gather();
        all
    }

    pub fn into_edits(self) -> Vec<Edit> {
        self.rows.into_iter().map(|row| row.edit).collect()
    }

    /// The rows for what is inside the folder of the row `at`.
    fn inside(&self, at: usize) -> impl Iterator<Item = usize> + Clone {
        let folder = self.rows[at].edit.path();
        let below = (at + 1..self.rows.len())
            .take_while(move |it| self.rows[*it].edit.path().starts_with(folder));
        below.filter(move |it| self.rows[*it].edit.path() != folder)
    }

    /// Settles which rows another stands for.
    fn gather(&mut self) {
        let mut histories = HashMap::new();
        let tells = |edit| history::is_harm(edit) || history::is_founding(edit);
        for (at, row) in self.rows.iter().enumerate().filter(|it| tells(&it.1.edit)) {
            if let Some(git) = history::folder_of(&row.edit) {
                histories.entry((git, row.is_agent_s())).or_insert(at);
            }
        }
        let mut under = vec![None; self.rows.len()];
        for (at, row) in self.rows.iter().enumerate() {
            let Edit { before, after, .. } = &row.edit;
            let inside =
                self.inside(at).filter(|it| self.rows[*it].is_agent_s() == row.is_agent_s());
            let is_folder = before.as_ref().xor(after.as_ref()).is_some_and(Item::is_folder);
            if let Some(git) = history::folder_of(&row.edit) {
                let shown = histories.get(&(git, row.is_agent_s())).copied();
                under[at] =
                    shown.map_or(Some(Under::Inside), |it| (it != at).then_some(Under::Row(it)));
            } else if let Some(to) = row.to.filter(|_| after.is_none()) {
                under[at] = Some(Under::Row(to));
            } else if under[at].is_some() {
                continue;
            } else if let Some(from) = row.from.filter(|_| is_folder) {
                let [old, new] = [&self.rows[from], row].map(|it| it.edit.path());
                for inner in inside.filter(|it| self.went_along(*it, old, new)) {
                    under[inner] = Some(Under::Row(at));
                }
            } else if row.edit.is_folder_s_date() || (is_folder && self.inside(at).next().is_some())
            {
                under[at] = Some(Under::Inside);
            } else if after.as_ref().is_some_and(|it| matches!(it.body, Body::Unlisted(_))) {
                inside.for_each(|inner| under[inner] = Some(Under::Row(at)));
            }
        }
        self.rows.iter_mut().zip(under).for_each(|(row, under)| row.under = under);
    }

    /// Whether nothing happened to a row's file, but that its folder was moved.
    fn went_along(&self, at: usize, old: &Path, new: &Path) -> bool {
        let row = &self.rows[at];
        row.from.map(|from| &self.rows[from].edit).is_some_and(|source| {
            let items = source.before.as_ref().zip(row.edit.after.as_ref());
            source.path().strip_prefix(old) == row.edit.path().strip_prefix(new)
                && items.is_some_and(|(was, is)| was.is_like(is))
        })
    }

    /// What the agent removed, the rest of its work, and then that of others.
    pub fn shown(&self) -> Vec<usize> {
        let mut shown: Vec<_> =
            (0..self.rows.len()).filter(|at| self.rows[*at].under.is_none()).collect();
        shown.sort_by_key(|at| (!self.rows[*at].is_agent_s(), !self.removes(*at)));
        shown
    }

    /// A move removes the file whose place it takes.
    pub fn removes(&self, at: usize) -> bool {
        let row = &self.rows[at];
        let is_lost = |row: &Row| row.edit.before.is_some() && row.to.is_none();
        match row.kind() {
            ChangeKind::Moved => is_lost(row),
            kind => kind == ChangeKind::Removed,
        }
    }

    pub fn counts(&self) -> Counts {
        let (own, others): (Vec<_>, Vec<_>) =
            self.shown().into_iter().partition(|at| self.rows[*at].is_agent_s());
        let edits = || own.iter().map(|at| &self.rows[*at].edit);
        Counts {
            files: count(&own),
            undone: count(edits().filter(|edit| edit.is_undone())),
            removed: count(own.iter().filter(|at| self.removes(**at))),
            unsure: count(edits().filter(|edit| edit.cause.author() == Author::Unsure)),
            others: count(others),
        }
    }

    pub fn label(&self, at: usize) -> String {
        let edit = &self.rows[at].edit;
        label(&self.mounts, history::folder_of(edit).unwrap_or(edit.path()))
    }

    /// The rows that a choice names.
    pub fn named(&self, choice: &Choice) -> Vec<usize> {
        let numbers: Option<HashSet<_>> = choice.rows.as_ref().map(|rows| rows.iter().collect());
        let is_named = |at: &usize| {
            let row = &self.rows[*at];
            row.under != Some(Under::Inside)
                && numbers.as_ref().is_none_or(|numbers| numbers.contains(&row.number()))
                && choice
                    .path
                    .as_ref()
                    .is_none_or(|path| Path::new(&self.label(*at)).starts_with(path))
        };
        let named: Vec<_> = (0..self.rows.len()).filter(is_named).collect();
        let own: Vec<_> = named.iter().copied().filter(|at| self.rows[*at].is_agent_s()).collect();
        let is_any =
            choice.others || numbers.is_some() || (choice.path.is_some() && own.is_empty());
        let also: HashSet<_> = choice.also.iter().collect();
        let also = (0..self.rows.len()).filter(|at| also.contains(&self.rows[*at].number()));
        if is_any { named } else { own }.into_iter().chain(also).collect()
    }

    /// With all that goes with them: the other end of a move, and the folders on the way.
    pub fn completed(&self, named: &[usize]) -> BTreeSet<usize> {
        let mut stands_for = HashMap::<usize, Vec<usize>>::new();
        for (at, row) in self.rows.iter().enumerate() {
            if let Some(Under::Row(shown)) = row.under {
                stands_for.entry(shown).or_default().push(at);
            }
        }
        let (mut chosen, mut pending) = (BTreeSet::new(), named.to_vec());
        while let Some(at) = pending.pop() {
            let row = &self.rows[at];
            if chosen.insert(at) {
                pending.extend(row.from.into_iter().chain(row.to));
                pending.extend(stands_for.get(&at).into_iter().flatten());
                if row.from.or(row.to).is_some() {
                    pending.extend(
                        self.inside(at)
                            .filter(|it| self.rows[*it].is_agent_s() == row.is_agent_s()),
                    );
                }
            }
        }
        let has_others = chosen.iter().any(|at| !self.rows[*at].is_agent_s());
        let above: HashSet<_> =
            chosen.iter().flat_map(|at| self.rows[*at].edit.path().ancestors().skip(1)).collect();
        let is_on_the_way = |row: &Row| {
            row.under == Some(Under::Inside)
                && above.contains(row.edit.path())
                && (has_others || row.is_agent_s() || row.edit.is_folder_s_date())
        };
        chosen.extend((0..self.rows.len()).filter(|at| is_on_the_way(&self.rows[*at])));
        chosen
    }

    /// Has each row that is shown tell of what went wrong in those that it stands for, and gives
    /// them all one outcome, so that they stay together.
    pub fn share_troubles(&self, outcomes: &mut HashMap<usize, Outcome>) {
        let shown_for = |mut at: usize| {
            while let Some(Under::Row(shown)) = self.rows[at].under {
                at = shown;
            }
            at
        };
        let all: Vec<_> = outcomes.keys().map(|at| (*at, shown_for(*at))).collect();
        for &(at, shown) in &all {
            let is_scratch =
                history::folder_of(&self.rows[at].edit).is_some() && outcomes[&at] == Outcome::Kept;
            if !is_scratch && outcomes.get(&shown) == Some(&Outcome::Done) {
                outcomes.insert(shown, outcomes[&at].clone());
            }
        }
        for (at, shown) in all {
            if let Some(outcome) = outcomes.get(&shown).cloned() {
                outcomes.insert(at, outcome);
            }
        }
    }
}
