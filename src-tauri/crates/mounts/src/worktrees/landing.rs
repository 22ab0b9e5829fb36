//! Merging and pushing, which only the owner asks for. Git is in their checkout.

use std::path::{Path, PathBuf};

use city_protocol::{Code, Error, Result};

use super::{
    Git, Output, Run, Settings,
    aside::with_aside,
    git::{fields, full},
};

const NAMES_SHOWN: usize = 10;
const NAMES_LOOKED_AT: usize = 200;

/// A task's saved work, and the words that go with it.
#[derive(Clone, Copy)]
pub struct Landing<'a> {
    pub branch: &'a str,
    pub commit: &'a str,
    pub title: &'a str,
    pub description: &'a str,
}

/// A branch's tip, and the commit that is to take its place.
pub struct Merge {
    pub tip: String,
    pub commit: String,
}

impl Git {
    /// The merge is made whole before any file changes. `combine` gives the tree of two commits,
    /// and `settings` say whether to go without a merge commit. Nothing, if it is merged already.
    pub fn merged(
        &self,
        work: &Landing,
        into: &str,
        settings: Option<&Settings>,
        combine: impl FnOnce(&str, &str) -> Result<String>,
    ) -> Result<Option<Merge>> {
        let tip = self.tip(into)?.ok_or_else(|| {
            let message = format!("The repository has no branch “{into}” to merge into.");
            Error::new(Code::NotFound, message, "Name another, or keep the branch.")
                .owner_message("The version of your folder that the task started from is gone.")
                .owner_hint("Keep the changes apart, or discard them and give the task again.")
        })?;
        if self.holds(&tip, work.commit)? {
            return Ok(None);
        }
        let option = settings.map_or("--ff", |it| merge_option(it, into));
        let commit = match (option, self.holds(work.commit, &tip)?) {
            ("--ff" | "--ff-only", true) => work.commit.to_owned(),
            ("--ff-only", false) => {
                let message = format!(
                    "Nothing was merged. “{into}” has moved on since the task began, and your git \
                     is set to make no merge commit."
                );
                let hint =
                    "Keep the branch and rebase it, or ask the agent to bring it up to date.";
                return Err(Error::new(Code::Conflict, message, hint));
            }
            _ => {
                let message = format!("Merge: {}\n\nFrom {}.", work.title, work.branch);
                self.commit(&combine(&tip, work.commit)?, &[&tip, work.commit], &message)?
            }
        };
        Ok(Some(Merge { tip, commit }))
    }

    /// Whether `commit` must take in `tip` before the settings let it be merged there.
    pub fn is_behind(
        &self,
        commit: &str,
        tip: &str,
        into: &str,
        settings: &Settings,
    ) -> Result<bool> {
        Ok(merge_option(settings, into) == "--ff-only"
            && !self.holds(commit, tip)?
            && !self.holds(tip, commit)?)
    }

    /// The folder in which a branch is checked out.
    pub fn place_of(&self, branch: &str) -> Result<Option<PathBuf>> {
        let format = "--format=%(worktreepath)";
        let place = self.must("merge", &["for-each-ref", "--count=1", format, &full(branch)])?;
        Ok((!place.is_empty()).then(|| place.into()))
    }

    /// For a branch whose files need not change.
    pub fn move_branch(&self, branch: &str, Merge { tip, commit }: &Merge) -> Result<()> {
        self.must("move the branch", &["update-ref", &full(branch), commit, tip]).map(drop)
    }

    /// What is checked out where git is.
    pub fn head(&self) -> Result<Option<String>> {
        self.commit_of("HEAD")
    }

    /// Moves what is checked out where git is, with its files. Given that folder as `aside`, it
    /// renames the uncommitted files that are in the way.
    pub fn advance(&self, merge: &Merge, aside: Option<&Path>) -> Result<()> {
        let Merge { tip, commit } = merge;
        let whole = ["merge", "--ff-only", "--no-squash", "--commit", "--no-verify-signatures"];
        let careful = ["--no-autostash", "--no-overwrite-ignore", "--quiet", commit];
        let output = self.run(&[whole.as_slice(), &careful].concat(), &[])?;
        if output.code == 0 {
            return Ok(());
        }
        let (unsaved, staged) = self.unsaved(&self.names(tip, commit)?)?;
        match aside {
            _ if unsaved.is_empty() => output.checked("merge").map(drop),
            Some(checkout) => {
                let without = || {
                    self.with_files(&["reset", "--quiet"], &staged)?;
                    self.advance(merge, None)
                };
                with_aside(checkout, &unsaved, without)
                    .inspect_err(|_| drop(self.with_files(&["add", "--force"], &staged)))
            }
            None => Err(in_the_way(&unsaved)),
        }
    }

    fn with_files(&self, command: &[&str], files: &[String]) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        let files: Vec<_> = files.iter().map(String::as_str).collect();
        self.must("merge", &[&["--literal-pathspecs"], command, &["--"], &files].concat()).map(drop)
    }

    /// The uncommitted ones, and those of them that are staged just as they are, so that unstaging
    /// them loses nothing.
    fn unsaved(&self, changed: &[String]) -> Result<(Vec<String>, Vec<String>)> {
        let mut status = vec!["--literal-pathspecs", "status", "--porcelain", "-z"];
        status.push("--ignore-submodules=all");
        status.extend(["--no-renames", "--ignored", "--untracked-files=all", "--"]);
        status.extend(changed.iter().take(NAMES_LOOKED_AT).map(String::as_str));
        let status = self.must("merge", &status)?;
        let name = |line: &str| line.get(3..).map(str::to_owned);
        let staged = fields(&status).filter(|it| it.starts_with("M  ") || it.starts_with("A  "));
        Ok((fields(&status).filter_map(name).collect(), staged.filter_map(name).collect()))
    }

    /// Never by force. Without the owner's hooks, the large files that one of them would send are
    /// sent first.
    pub fn push(&self, work: &Landing, remote: &str, with_hooks: bool) -> Result<()> {
        let refspec = format!("{}:{}", work.commit, full(work.branch));
        let push = ["push", "--quiet", "--no-follow-tags", "--no-recurse-submodules", "--"];
        let push = [&push[..], &[remote, &refspec]].concat();
        let quiet = [("GIT_TERMINAL_PROMPT", "0".as_ref())];
        let has_large_files = || {
            let grep = ["grep", "--quiet", "filter=lfs", work.commit, "--", "*.gitattributes"];
            self.ask(&grep).map(|found| found.is_some())
        };
        let pushed = if with_hooks {
            self.as_it_is(&push, &quiet)?
        } else if has_large_files()?
            && let failed @ Output { code: 1.., .. } =
                self.run(&["lfs", "push", "--", remote, work.commit], &quiet)?
        {
            failed
        } else {
            self.run(&push, &quiet)?
        };
        match pushed {
            Output { code: 0, .. } => Ok(()),
            Output { stderr, .. } => Err(Error::new(
                Code::Unavailable,
                format!("The branch was not pushed to {remote}. Git said: {stderr}"),
                "Check that you are online and that git is signed in there, then try again.",
            )
            .owner_message("The changes could not be sent.")
            .owner_hint("Check that you are online and signed in where they go, then try again.")),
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
                .owner_message("The changes were sent, but no pull request was opened.")
                .owner_hint("Open it on the repository's website, or try again.")
        })
    }
}

/// As `git merge` would be told it.
fn merge_option<'a>(settings: &'a Settings, into: &str) -> &'a str {
    let options = settings.get(&format!("branch.{into}.mergeoptions")).unwrap_or_default();
    let usual = match (settings.get("merge.ff"), settings.is_on("merge.ff")) {
        (Some("only"), _) => "--ff-only",
        (_, Some(false)) => "--no-ff",
        _ => "--ff",
    };
    options.split(' ').rfind(|it| it.contains("-ff")).unwrap_or(usual)
}

fn in_the_way(unsaved: &[String]) -> Error {
    let message = format!(
        "Nothing was merged, since that would overwrite your uncommitted work in {}.",
        listed(unsaved)
    );
    let hint = "Commit that work, or merge with `--set-aside` to keep it under another name.";
    let plainly = format!("Accepting would overwrite your own edits to {}.", listed(unsaved));
    Error::new(Code::Conflict, message, hint).at("setAside", plainly).owner_hint(
        "Nothing has changed yet. Yours can stay too, with “(your version)” in its name.",
    )
}

pub fn refuse_conflicts(into: &str, conflicts: &[String]) -> Result<()> {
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

pub(super) fn listed(paths: &[impl AsRef<str>]) -> String {
    let shown: Vec<_> = paths.iter().take(NAMES_SHOWN).map(AsRef::as_ref).collect();
    match paths.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
