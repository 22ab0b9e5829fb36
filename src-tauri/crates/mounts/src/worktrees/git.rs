//! Asking git.

use std::ffi::OsStr;

use city_protocol::{Code, Error, Result};

/// Whatever in a repository's settings would start another program, or leave one running.
const PLAIN: &[&str] = &[
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.quotePath=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "submodule.recurse=false",
    "worktree.useRelativePaths=false",
];
/// For an owner who has never set git up.
const NO_AUTHOR: [&str; 4] =
    ["-c", "user.name=City Hall", "-c", "user.email=agent@city-hall.invalid"];

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs a program with these arguments and variables.
pub type Run = Box<dyn Fn(&[&str], &[(&str, &OsStr)]) -> Result<Output>>;

/// Git in one folder.
pub struct Git(pub Run);

impl Git {
    pub(super) fn run(&self, args: &[&str], variables: &[(&str, &OsStr)]) -> Result<Output> {
        let plain = PLAIN.iter().flat_map(|setting| ["-c", setting]);
        (self.0)(&plain.chain(args.iter().copied()).collect::<Vec<_>>(), variables)
    }

    /// What it prints. `doing` completes "Git could not …".
    pub(super) fn must(&self, doing: &str, args: &[&str]) -> Result<String> {
        self.run(args, &[])?.checked(doing)
    }

    /// Nothing where git answers no.
    pub(super) fn ask(&self, args: &[&str]) -> Result<Option<String>> {
        match self.run(args, &[])? {
            Output { code: 1, .. } => Ok(None),
            output => output.checked("read the repository").map(Some),
        }
    }

    pub(super) fn commit_of(&self, name: &str) -> Result<Option<String>> {
        let name = format!("{name}^{{commit}}");
        self.ask(&["rev-parse", "--verify", "--quiet", "--end-of-options", &name])
    }

    /// The commit that a branch is at, if there is such a branch.
    pub fn tip(&self, branch: &str) -> Result<Option<String>> {
        let name = full(branch);
        let refs = ["for-each-ref", "--format=%(objectname) %(refname)", &name];
        let found = self.must("read the repository", &refs)?;
        let mut found = found.lines().filter_map(|line| line.split_once(' '));
        Ok(found.find(|(_, it)| *it == name).map(|(commit, _)| commit.to_owned()))
    }

    pub(super) fn holds(&self, commit: &str, ancestor: &str) -> Result<bool> {
        Ok(self.ask(&["merge-base", "--is-ancestor", ancestor, commit])?.is_some())
    }

    pub(super) fn commit(&self, tree: &str, parents: &[&str], message: &str) -> Result<String> {
        let has_author = self.run(&["var", "GIT_AUTHOR_IDENT"], &[])?.code == 0;
        let mut args = if has_author { Vec::new() } else { NO_AUTHOR.to_vec() };
        args.extend(["commit-tree", "-m", message, tree]);
        args.extend(parents.iter().flat_map(|parent| ["-p", parent]));
        self.must("make a commit", &args)
    }
}

impl Output {
    pub(super) fn checked(mut self, doing: &str) -> Result<String> {
        if self.code != 0 {
            let message = format!("Git could not {doing}. It said: {}", self.stderr);
            return Err(Error::new(Code::Io, message, "Mend that, then try again."));
        }
        self.stdout.truncate(self.stdout.trim_end_matches(['\r', '\n']).len());
        Ok(self.stdout)
    }
}

pub fn full(branch: &str) -> String {
    format!("refs/heads/{branch}")
}

/// What git printed under `-z`.
pub fn fields(printed: &str) -> impl Iterator<Item = &str> {
    printed.split_terminator('\0')
}
