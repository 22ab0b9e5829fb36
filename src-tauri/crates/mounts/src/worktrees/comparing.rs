//! How a task's commit differs from its base. Git is in the owner's checkout, and reads no file of it.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use city_protocol::{
    Code, Error, Result,
    change::ChangeKind,
    worktree::{BranchFile, Patch, SavedWork, Worktree},
};

use super::{Git, git::fields};

const COMPARE: &str = "compare the task's work";
const DIFF: [&str; 6] =
    ["--literal-pathspecs", "diff-tree", "-r", "--no-renames", "--no-ext-diff", "--no-textconv"];
/// Of a patch. It leaves room in a frame of the bus, however much of it needs escaping.
const MAX_PATCH_BYTES: usize = 400_000;

impl Git {
    /// What has been merged in from the base since is no part of the task's work.
    pub fn measure(&self, worktree: &Worktree, commit: String) -> Result<SavedWork> {
        let tip = worktree.into.as_deref().map(|into| self.tip(into)).transpose()?.flatten();
        let mut args = vec!["merge-base", "--end-of-options", &commit, &worktree.start];
        args.extend(tip.as_deref());
        let from = self.ask(&args)?.unwrap_or_else(|| worktree.start.clone());
        let files = self.names(&from, &commit)?.len().try_into().unwrap_or(u32::MAX);
        Ok(SavedWork { commit, from, files, outside: 0 })
    }

    pub fn names(&self, from: &str, to: &str) -> Result<Vec<String>> {
        let names = self.diff(&["-z", "--name-only"], from, to, None)?;
        Ok(fields(&names).map(str::to_owned).collect())
    }

    pub fn files(&self, SavedWork { from, commit, .. }: &SavedWork) -> Result<Vec<BranchFile>> {
        let lines = self.diff(&["-z", "--numstat"], from, commit, None)?;
        let lines: HashMap<_, _> = fields(&lines).filter_map(counts).collect();
        let kinds = self.diff(&["-z", "--name-status"], from, commit, None)?;
        let kinds: Vec<_> = fields(&kinds).collect();
        let file = |&[status, path]: &[&str; 2]| {
            let kind = match status {
                "A" => ChangeKind::Added,
                "D" => ChangeKind::Removed,
                _ => ChangeKind::Changed,
            };
            let [added, removed] = lines.get(path).copied().unwrap_or_default();
            BranchFile { path: path.to_owned(), kind, added, removed }
        };
        Ok(kinds.as_chunks().0.iter().map(file).collect())
    }

    /// `prefix` is put before each file's name.
    pub fn patch(&self, work: &SavedWork, path: Option<&str>, prefix: &str) -> Result<Patch> {
        let sides = [format!("--src-prefix=a/{prefix}"), format!("--dst-prefix=b/{prefix}")];
        let options = ["--patch", &sides[0], &sides[1]];
        let mut text = self.diff(&options, &work.from, &work.commit, path)?;
        let cut = text.len() > MAX_PATCH_BYTES;
        text.truncate(text.floor_char_boundary(MAX_PATCH_BYTES));
        Ok(Patch { text, cut })
    }

    fn diff(&self, options: &[&str], from: &str, to: &str, path: Option<&str>) -> Result<String> {
        let rest = ["--end-of-options", from, to, "--"];
        self.must(COMPARE, &[&DIFF[..], options, &rest, path.as_slice()].concat())
    }

    /// The tree that a merge would have, and the files that conflict in it. It changes no file.
    pub fn try_merge(&self, ours: &str, theirs: &str) -> Result<(String, Vec<String>)> {
        let merge = ["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages"];
        let mut output =
            self.run(&[&merge[..], &["--end-of-options", ours, theirs]].concat(), &[])?;
        match output.code {
            1 if !output.stdout.is_empty() => output.code = 0,
            // How git answers an option that it does not know.
            129 => {
                let message = "This git is too old to try a merge without touching your files.";
                let hint = "Update git to 2.38 or later, or keep the branch and merge it yourself.";
                return Err(Error::new(Code::TooOld, message, hint)
                    .owner_message("This computer's git is too old to combine the changes safely.")
                    .owner_hint(
                        "Update git to 2.38 or later. Until then you can keep the changes apart.",
                    ));
            }
            _ => {}
        }
        let printed = output.checked("try the merge")?;
        let mut printed = fields(&printed).map(str::to_owned);
        Ok((printed.next().unwrap_or_default(), printed.collect()))
    }

    /// A driver is given its files in the top folder of the checkout. `spare` stands in for that,
    /// with the attributes of `ours`.
    pub fn try_merge_with_drivers(
        &self,
        ours: &str,
        theirs: &str,
        spare: &Path,
    ) -> Result<(String, Vec<String>)> {
        std::fs::create_dir_all(spare).map_err(|cause| Error::io("create", spare, cause))?;
        let git = self.with("GIT_WORK_TREE", spare).in_folder(spare);
        let attributes =
            ["checkout", "--quiet", "--ignore-skip-worktree-bits", ours, "--", "*.gitattributes"];
        git.run(&attributes, &[])?;
        git.try_merge(ours, theirs)
    }

    /// The folders on this computer that a push to `remote` would go to.
    pub fn local_targets(&self, checkout: &Path, remote: &str) -> Result<Vec<PathBuf>> {
        let listed = self.run(&["remote", "get-url", "--push", "--all", "--", remote], &[])?.stdout;
        let addresses =
            listed.lines().chain([remote]).map(|it| it.strip_prefix("file://").unwrap_or(it));
        let spellings = addresses.flat_map(|it| [it.to_owned(), format!("{it}.git")]);
        Ok(spellings.filter_map(|it| dunce::canonicalize(checkout.join(it)).ok()).collect())
    }

    /// The remote of the branch `into`, or else `origin`, or else the first.
    pub fn remote(&self, into: Option<&str>) -> Result<Option<String>> {
        let all = self.must("list the remotes", &["remote"])?;
        let key = into.map(|into| format!("branch.{into}.remote"));
        let own = key.map(|key| self.ask(&["config", "--get", &key])).transpose()?.flatten();
        let mut choices = own.as_deref().into_iter().chain(["origin"]).chain(all.lines());
        Ok(choices.find(|it| all.lines().any(|known| known == *it)).map(str::to_owned))
    }
}

/// A line of `--numstat`, which has `-` for the counts of a file that is not text.
fn counts(line: &str) -> Option<(&str, [u32; 2])> {
    let (added, rest) = line.split_once('\t')?;
    let (removed, path) = rest.split_once('\t')?;
    Some((path, [added, removed].map(|count| count.parse().unwrap_or(0))))
}
