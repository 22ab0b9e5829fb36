//! All that the owner has given an agent, and whether any of it has since been taken back.

use std::collections::BTreeMap;

use city_protocol::permission::{Allowance, Approvals, Grant};

use crate::prelude::*;

#[derive(Debug, Clone, Default)]
pub struct Powers {
    /// Whether City Hall may run it at all.
    pub may_run: bool,
    pub caged: bool,
    pub private: bool,
    pub approvals: Option<Approvals>,
    pub folders: Folders,
    /// What it may read of another's folders, to verify a result.
    pub lent: Folders,
    /// The folders in which it may change what cannot be brought back.
    pub agreed_to_loss: Vec<PathBuf>,
    pub grants: Vec<Grant>,
    pub always: Vec<Allowance>,
    pub skills: Vec<PathBuf>,
    /// How often each of its secrets has been replaced or removed, by its name in the keychain.
    pub secrets: BTreeMap<String, u32>,
}

#[derive(Debug, Clone, Default)]
pub struct Folders(BTreeMap<PathBuf, Access>);

impl Folders {
    /// One that is missing counts too: nobody took it away.
    pub fn of(mounts: &[Mount]) -> Self {
        Self(mounts.iter().map(|mount| (mount.target.clone(), mount.access)).collect())
    }

    fn can_change(&self, path: &Path) -> bool {
        path.ancestors().find_map(|around| self.0.get(around)) == Some(&Access::Write)
    }

    /// A new folder to read takes something back too, if it lies in one that could be changed.
    fn exceed(&self, now: &Self) -> bool {
        self.0.keys().any(|path| !now.0.contains_key(path))
            || now.0.keys().any(|path| self.can_change(path) && !now.can_change(path))
    }
}

impl Powers {
    /// What these have that `now` has not, in words that complete "Stopped, because …".
    pub fn taken_back(&self, now: &Self) -> Option<&'static str> {
        // Letting an agent out changes its default approvals, and takes nothing from it.
        let freedom = |chosen: Option<Approvals>| {
            chosen.unwrap_or(if self.caged { Approvals::Free } else { Approvals::Ask })
        };
        let is_stale = |(name, seen): (_, &u32)| now.secrets.get(name).is_some_and(|it| it != seen);
        let reasons = [
            (!now.may_run, "it may no longer be run as it was"),
            (now.private && !self.private, "the city is now private"),
            (now.caged && !self.caged, "it is now to work in the cage"),
            (self.folders.exceed(&now.folders), "a folder was taken away or made read-only"),
            (self.lent.exceed(&now.lent), "a folder that it was lent was taken away"),
            (lacks(&now.agreed_to_loss, &self.agreed_to_loss), "a folder is now protected again"),
            (lacks(&now.grants, &self.grants), "a grant was revoked"),
            (lacks(&now.always, &self.always), "an “Always allow” was revoked"),
            (freedom(now.approvals) < freedom(self.approvals), "it must now ask more often"),
            (lacks(&now.skills, &self.skills), "a skill was taken away"),
            (self.secrets.iter().any(is_stale), "a key or a secret was removed or replaced"),
        ];
        reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
    }
}

fn lacks<T: PartialEq>(now: &[T], had: &[T]) -> bool {
    had.iter().any(|item| !now.contains(item))
}

#[cfg(test)]
mod tests {
    use city_protocol::agent::ToolKind;

    use super::*;

    type Change = fn(&mut Powers);

    fn set(powers: &mut Powers, path: &str, access: Access) {
        powers.folders.0.insert(path.into(), access);
    }

    fn changed(change: Change) -> Option<&'static str> {
        let before = Powers {
            may_run: true,
            caged: true,
            private: false,
            approvals: None,
            folders: Folders([("/w".into(), Access::Write), ("/r".into(), Access::Read)].into()),
            lent: Folders([("/l".into(), Access::Read)].into()),
            agreed_to_loss: vec!["/w".into()],
            grants: vec![Grant::Variable { name: "TOKEN".into() }],
            always: vec![Allowance { kind: ToolKind::Run, place: "make".into() }],
            skills: vec!["/s".into()],
            secrets: [("key/claude".into(), 0)].into(),
        };
        let mut now = before.clone();
        change(&mut now);
        before.taken_back(&now)
    }

    #[test]
    fn each_way_of_narrowing_is_noticed_and_named() {
        let narrowings: [(Change, &str); 12] = [
            (|it| it.private = true, "private"),
            (|it| it.agreed_to_loss.clear(), "protected again"),
            (|it| it.may_run = false, "no longer be run"),
            (|it| _ = it.folders.0.remove(Path::new("/r")), "a folder was"),
            (|it| set(it, "/w", Access::Read), "a folder was"),
            (|it| set(it, "/w/inner", Access::Read), "a folder was"),
            (|it| it.lent.0.clear(), "lent"),
            (|it| it.grants.clear(), "grant"),
            (|it| it.always.clear(), "Always"),
            (|it| it.approvals = Some(Approvals::Ask), "ask more"),
            (|it| it.skills.clear(), "skill"),
            (|it| _ = it.secrets.insert("key/claude".into(), 1), "key"),
        ];
        for (change, words) in narrowings {
            assert!(changed(change).is_some_and(|why| why.contains(words)), "{words}");
        }
        let free = Powers { may_run: true, ..Powers::default() };
        assert!(free.taken_back(&Powers { caged: true, ..free.clone() }).is_some());
    }

    #[test]
    fn widening_takes_nothing_back() {
        let widenings: [Change; 10] = [
            |_| (),
            |it| it.caged = false,
            |it| set(it, "/r", Access::Write),
            |it| set(it, "/r/inner", Access::Write),
            |it| set(it, "/work", Access::Read),
            |it| set(it, "/", Access::Read),
            |it| it.approvals = Some(Approvals::Free),
            |it| it.approvals = Some(Approvals::Never),
            |it| it.grants.push(Grant::Folder { path: "/cache".into() }),
            |it| it.secrets = [("key/codex".into(), 3)].into(),
        ];
        assert_eq!(widenings.map(changed), [None; 10]);
    }
}
