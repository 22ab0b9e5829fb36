//! What one agent sees of the computer, in terms that either kind of cage can enforce.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    path::{Path, PathBuf},
};

use city_protocol::agent::Access;

/// What is at a path and below it, as far as no deeper rule says otherwise. The agent can neither
/// remove nor rename a path that has a rule.
#[derive(Debug, Clone, PartialEq)]
pub enum Rule {
    /// What is really there.
    Shown(Access),
    /// What is really at another path.
    Swapped(PathBuf, Access),
    Socket,
    Link(PathBuf),
    /// An empty folder, which forgets what is written in it when the runtime exits.
    Blank,
    /// An empty folder that cannot be written.
    Hidden,
    /// A file that cannot be opened.
    Masked,
}

/// Every path is real, and a path with no rule above it does not exist for the agent. A folder
/// sorts before what it holds, so the rules are in the order in which a cage must apply them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rules(pub BTreeMap<PathBuf, Rule>);

impl Rules {
    pub fn set(&mut self, path: impl Into<PathBuf>, rule: Rule) {
        self.0.insert(path.into(), rule);
    }

    /// The rule that decides what is at a path, and where that rule is.
    pub fn over(&self, path: &Path) -> Option<(&PathBuf, &Rule)> {
        path.ancestors().find_map(|place| self.0.get_key_value(place))
    }

    /// What the agent may do with the real file or folder at a path.
    pub fn access(&self, path: &Path) -> Option<Access> {
        match self.over(path)? {
            (_, Rule::Shown(access)) => Some(*access),
            _ => None,
        }
    }

    /// Drops the rules that change nothing, and keeps the others from being moved aside.
    pub fn settle(self) -> Self {
        let mut settled = Self::default();
        for (path, rule) in self.0 {
            match (settled.over(&path), &rule) {
                // Whoever swaps one inside another has made sure that no link is on the way.
                (Some((_, Rule::Swapped(..))), Rule::Swapped(..)) => {}
                // In a folder that the agent keeps, a link of its own could redirect the rule.
                (Some((_, Rule::Swapped(..))), _)
                | (Some((_, Rule::Shown(_))), Rule::Link(_))
                | (Some((_, Rule::Shown(Access::Read))), Rule::Shown(Access::Read)) => continue,
                // Renaming a folder would take the rules inside it along, and leave its name free.
                (Some((root, Rule::Shown(Access::Write))), _) => {
                    let root = root.clone();
                    for between in path.ancestors().skip(1).take_while(|above| *above != root) {
                        settled.set(between, Rule::Shown(Access::Write));
                    }
                }
                _ => {}
            }
            settled.set(path, rule);
        }
        settled
    }
}

/// It has no `Debug`, because a variable may hold a key.
#[derive(Clone)]
pub struct Plan {
    pub rules: Rules,
    pub workspace: PathBuf,
    /// The whole environment.
    pub variables: BTreeMap<OsString, OsString>,
    /// All that it can connect to, where it shares this computer's loopback.
    pub ports: Vec<u16>,
    /// Folders whose names it may list though it sees nothing in them, where they are the real ones.
    pub listed: Vec<PathBuf>,
    /// The owner's folders, in which a socket is not the agent's to use.
    pub mounts: Vec<PathBuf>,
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    const READ: Rule = Rule::Shown(Access::Read);
    const WRITE: Rule = Rule::Shown(Access::Write);

    fn rules<const N: usize>(list: [(&str, Rule); N]) -> Rules {
        Rules(list.map(|(path, rule)| (path.into(), rule)).into())
    }

    #[test]
    fn the_folders_between_a_write_mount_and_a_rule_in_it_are_pinned() {
        assert_eq!(
            rules([("/w", WRITE), ("/w/a/b/app", Rule::Hidden), ("/w/a/b/app/x/y", READ)]).settle(),
            rules([
                ("/w", WRITE),
                ("/w/a", WRITE),
                ("/w/a/b", WRITE),
                ("/w/a/b/app", Rule::Hidden),
                ("/w/a/b/app/x/y", READ),
            ])
        );
    }

    #[test]
    fn nothing_is_mounted_in_a_folder_that_the_agent_keeps() {
        let kept = || ("/h/.codex/sessions", Rule::Swapped("/own".into(), Access::Write));
        assert_eq!(rules([kept(), ("/h/.codex/sessions/2026", READ)]).settle(), rules([kept()]));
    }

    #[test]
    fn a_name_that_only_begins_like_a_folder_is_not_in_it() {
        let rules = rules([("/work", WRITE), ("/work/read", READ)]);
        let access =
            ["/work/reader", "/work/read/x", "/workshop"].map(|it| rules.access(it.as_ref()));
        assert_eq!(access, [Some(Access::Write), Some(Access::Read), None]);
    }
}
