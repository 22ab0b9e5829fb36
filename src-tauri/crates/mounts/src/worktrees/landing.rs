//! Merging and pushing, which only the owner asks for. Git is their own, in their checkout.

use std::path::Path;

use city_protocol::{Code, Error, Result};

use super::{
    Git, Output, Run,
    git::{fields, full},
};

const NAMES_SHOWN: usize = 10;
const NAMES_LOOKED_AT: usize = 200;

/// A task's saved work, and the words that go with it.
pub struct Landing<'a> {
    pub branch: &'a str,
    pub commit: &'a str,
    pub title: &'a str,
    pub description: &'a str,
}

impl Git {
    /// The merge is made whole before any file changes. No worktree below `ours` is entered, since
    /// an agent has written those.
    pub fn merge(&self, work: &Landing, into: &str, ours: &Path) -> Result<()> {
        let tip = self.tip(into)?.ok_or_else(|| {
            let message = format!("The repository has no branch “{into}” to merge into.");
            Error::new(Code::NotFound, message, "Name another, or keep the branch.")
        })?;
        if self.holds(&tip, work.commit)? {
            return Ok(());
        }
        let merged = match self.holds(work.commit, &tip)? {
            true => work.commit.to_owned(),
            false => {
                let (tree, conflicts) = self.try_merge(&tip, work.commit)?;
                refuse_conflicts(into, &conflicts)?;
                let message = format!("Merge: {}\n\nFrom {}.", work.title, work.branch);
                self.commit(&tree, &[&tip, work.commit], &message)?
            }
        };
        let name = full(into);
        let place = self.must("merge", &["for-each-ref", "--format=%(worktreepath)", &name])?;
        if place.is_empty() {
            return self.must("merge", &["update-ref", &name, &merged, &tip]).map(drop);
        }
        if Path::new(&place).starts_with(ours) {
            let message = format!("Nothing was merged, since a task's worktree is on “{into}”.");
            return Err(Error::new(Code::Conflict, message, "Let that task end, then try again."));
        }
        let careful = ["--ff-only", "--no-autostash", "--no-overwrite-ignore", "--quiet", &merged];
        let output = self.run(&[&["-C", &place, "merge"], &careful[..]].concat(), &[])?;
        if output.code != 0 {
            self.refuse_unsaved(&place, &self.names(&tip, &merged)?)?;
        }
        output.checked("merge").map(drop)
    }

    fn refuse_unsaved(&self, place: &str, changed: &[String]) -> Result<()> {
        let mut status = vec!["-C", place, "--literal-pathspecs", "status", "--porcelain", "-z"];
        status.extend(["--no-renames", "--ignored", "--untracked-files=all", "--"]);
        status.extend(changed.iter().take(NAMES_LOOKED_AT).map(String::as_str));
        let status = self.must("merge", &status)?;
        let unsaved: Vec<_> = fields(&status).filter_map(|line| line.get(3..)).collect();
        if unsaved.is_empty() {
            return Ok(());
        }
        let message = format!(
            "Nothing was merged, since that would overwrite your uncommitted work in {}.",
            listed(&unsaved)
        );
        let hint = "Commit that work or set it aside, then merge again.";
        Err(Error::new(Code::Conflict, message, hint))
    }

    /// With the owner's hooks, and never by force.
    pub fn push(&self, work: &Landing, remote: &str) -> Result<()> {
        let refspec = format!("{}:{}", work.commit, full(work.branch));
        let push = ["push", "--quiet", "--no-follow-tags", "--", remote, &refspec];
        match (self.0)(&push, &[("GIT_TERMINAL_PROMPT", "0".as_ref())])? {
            Output { code: 0, .. } => Ok(()),
            Output { stderr, .. } => Err(Error::new(
                Code::Unavailable,
                format!("The branch was not pushed to {remote}. Git said: {stderr}"),
                "Check that you are online and that git is signed in there, then try again.",
            )),
        }
    }
}

impl Landing<'_> {
    /// The address of the branch's pull request, which is opened unless it is open already.
    pub fn pull_request(&self, gh: &Run, into: Option<&str>) -> Result<String> {
        let fields = [("head", self.branch), ("title", self.title), ("body", self.description)];
        let fields = fields.into_iter().chain(into.map(|into| ("base", into)));
        let flags: Vec<_> = fields.map(|(name, value)| format!("--{name}={value}")).collect();
        let args = ["pr", "create"].into_iter().chain(flags.iter().map(String::as_str));
        let output = gh(&args.collect::<Vec<_>>(), &[("GH_PROMPT_DISABLED", "1".as_ref())])?;
        let is_open = output.stderr.contains("already exists");
        let printed = if is_open { &output.stderr } else { &output.stdout };
        let address = printed.split_whitespace().rfind(|word| word.starts_with("https://"));
        address.filter(|_| is_open || output.code == 0).map(str::to_owned).ok_or_else(|| {
            let message = format!("No pull request was opened. gh said: {}", output.stderr);
            let hint = "Sign in to gh and try again, or open it on the repository's website.";
            Error::new(Code::Unavailable, message, hint)
        })
    }
}

fn refuse_conflicts(into: &str, conflicts: &[String]) -> Result<()> {
    if conflicts.is_empty() {
        return Ok(());
    }
    let message = format!(
        "Nothing was merged. Since the task began, “{into}” has changed the same parts of {}, and \
         git cannot tell which version to keep.",
        listed(conflicts)
    );
    let hint = "Ask the agent to resolve the conflict, or keep the branch and merge it yourself.";
    Err(Error::new(Code::Conflict, message, hint))
}

fn listed(paths: &[impl AsRef<str>]) -> String {
    let shown: Vec<_> = paths.iter().take(NAMES_SHOWN).map(AsRef::as_ref).collect();
    match paths.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
