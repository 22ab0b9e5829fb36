//! Signing a task's commits, which were made in a cage that has no key. Git is the owner's own.

use std::{collections::HashMap, path::Path};

use city_protocol::Result;

use super::{Git, PREFIX};

const SIGN: &str = "sign the task's commits";
/// With its dates kept, a commit that two tasks share can come out the same for both.
const AUTHOR: [&str; 4] =
    ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"];

impl Git {
    /// The same history as `commit` has beyond `bases` and the owner's branches, with every commit signed. Each message
    /// passes through `file`, so that its bytes stay as they are.
    pub fn signed(&self, commit: &str, bases: &[&str], file: &Path) -> Result<String> {
        let list = ["rev-list", "--parents", "--topo-order", "--reverse", commit, "--not"];
        let ours = format!("--exclude={PREFIX}*");
        let others = [&ours, "--branches", "--remotes", "--"];
        let history = self.must(SIGN, &[&list[..], bases, &others].concat())?;
        let (file, mut signed) = (file.to_string_lossy(), HashMap::<&str, String>::new());
        for (old, parents) in history.lines().filter_map(|line| line.split_once(' ')) {
            let text = self.must(SIGN, &["cat-file", "commit", old])?;
            let mut headings = text.lines().take_while(|line| !line.is_empty());
            if headings.any(|it| it.starts_with("gpgsig"))
                && parents.split(' ').all(|parent| !signed.contains_key(parent))
            {
                continue;
            }
            let show = ["log", "-1", "--no-show-signature", "--no-notes", "--date=raw", old];
            let output = format!("--output={file}");
            self.must(SIGN, &[&show[..], &["--pretty=format:%B", &output]].concat())?;
            let author =
                self.must(SIGN, &[&show[..], &["--pretty=format:%an%n%ae%n%ad%n%cd"]].concat())?;
            let author: Vec<_> =
                AUTHOR.into_iter().zip(author.lines().map(AsRef::as_ref)).collect();

            let tree = format!("{old}^{{tree}}");
            let mut args = vec!["commit-tree", "-S", "-F", &file, &tree];
            let parents = parents.split(' ').map(|it| signed.get(it).map_or(it, String::as_str));
            args.extend(parents.flat_map(|parent| ["-p", parent]));
            let new = self.run(&args, &author)?.checked(SIGN)?;
            signed.insert(old, new);
        }
        Ok(signed.remove(commit).unwrap_or_else(|| commit.to_owned()))
    }
}
