//! Asking git.

use std::{
    ffi::{OsStr, OsString},
    fs,
    path::{Path, PathBuf},
    rc::Rc,
};

use city_protocol::{Code, Error, Result};

/// Whatever in a repository's settings would start another program, or leave one running.
const PLAIN: &[&str] = &[
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.quotePath=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "protocol.ext.allow=never",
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
#[derive(Clone)]
pub struct Git {
    run: Rc<Run>,
    variables: Vec<(String, OsString)>,
    settings: Vec<(String, String)>,
    /// A file that git can write, for what is too long for a pipe or a command line.
    spool: PathBuf,
    signs: bool,
    /// Where it starts, if not where it was made to.
    folder: Option<String>,
}

impl Git {
    pub fn new(run: Run) -> Self {
        let (variables, settings, spool) = Default::default();
        Self { run: Rc::new(run), variables, settings, spool, signs: false, folder: None }
    }

    pub(super) fn with(&self, name: &str, value: impl AsRef<OsStr>) -> Self {
        let mut git = self.clone();
        git.variables.push((name.to_owned(), value.as_ref().to_owned()));
        git
    }

    /// These take the place of what any file says. They are not on the command line, which any user
    /// of the machine can read.
    #[must_use]
    pub fn with_settings(mut self, settings: Vec<(String, String)>) -> Self {
        self.settings.extend(settings);
        self
    }

    pub(super) fn with_spool(self, spool: PathBuf) -> Self {
        Self { spool, ..self }
    }

    pub(super) fn in_folder(self, folder: &Path) -> Self {
        Self { folder: Some(folder.to_string_lossy().into_owned()), ..self }
    }

    /// Git whose commits are the same whenever they are made.
    #[must_use]
    pub fn timeless(&self) -> Self {
        const LONG_AGO: &str = "946684800 +0000";
        self.with("GIT_AUTHOR_DATE", LONG_AGO).with("GIT_COMMITTER_DATE", LONG_AGO)
    }

    /// Git that fetches no missing object, for which it would run what the repository's settings name.
    #[must_use]
    pub fn offline(&self) -> Self {
        self.with("GIT_ALLOW_PROTOCOL", "none")
    }

    /// Whether its commits are signed.
    #[must_use]
    pub fn signing(self, signs: bool) -> Self {
        Self { signs, ..self }
    }

    /// With the hooks and programs that its settings name.
    pub(super) fn as_it_is(&self, args: &[&str], variables: &[(&str, &OsStr)]) -> Result<Output> {
        let mut all = self.variables.clone();
        for (n, (key, value)) in self.settings.iter().enumerate() {
            all.push((format!("GIT_CONFIG_KEY_{n}"), key.into()));
            all.push((format!("GIT_CONFIG_VALUE_{n}"), value.into()));
        }
        if !self.settings.is_empty() {
            all.push(("GIT_CONFIG_COUNT".to_owned(), self.settings.len().to_string().into()));
        }
        let all = all.iter().map(|(name, value)| (name.as_str(), value.as_os_str()));
        (self.run)(args, &all.chain(variables.iter().copied()).collect::<Vec<_>>())
    }

    pub(super) fn run(&self, args: &[&str], variables: &[(&str, &OsStr)]) -> Result<Output> {
        let plain = PLAIN.iter().flat_map(|setting| ["-c", setting]);
        let plain = plain.chain(self.folder.iter().flat_map(|folder| ["-C", folder]));
        self.as_it_is(&plain.chain(args.iter().copied()).collect::<Vec<_>>(), variables)
    }

    /// Runs a command of ours, whose words hold nothing that a shell reads, with the spool.
    fn redirected(&self, args: &[&str], direction: char) -> Result<()> {
        let alias = format!("alias.spooled=!git {} {direction}\"$SPOOL\"", args.join(" "));
        let output = self.run(&["-c", &alias, "spooled"], &[("SPOOL", self.spool.as_os_str())])?;
        output.checked("read the index").map(drop)
    }

    /// What it prints under `-z`, however much that is and however its names are spelt.
    pub(super) fn listed(&self, args: &[&str]) -> Result<Vec<Vec<u8>>> {
        self.redirected(args, '>')?;
        let bytes = fs::read(&self.spool).map_err(|cause| Error::io("read", &self.spool, cause))?;
        Ok(bytes.split(|byte| *byte == 0).filter(|it| !it.is_empty()).map(Vec::from).collect())
    }

    /// Gives a command its input under `-z`, unless there is none.
    pub(super) fn feed(&self, args: &[&str], fields: &[impl AsRef<[u8]>]) -> Result<()> {
        if fields.is_empty() {
            return Ok(());
        }
        let bytes: Vec<_> = fields.iter().flat_map(|it| [it.as_ref(), &[0]].concat()).collect();
        fs::write(&self.spool, bytes).map_err(|cause| Error::io("write", &self.spool, cause))?;
        self.redirected(args, '<')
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
        args.extend(self.signs.then_some("-S"));
        args.extend(parents.iter().flat_map(|parent| ["-p", parent]));
        self.must("make a commit", &args)
    }
}

impl Output {
    pub(super) fn checked(mut self, doing: &str) -> Result<String> {
        if self.code != 0 {
            let message = format!("Git could not {doing}. It said: {}", self.stderr);
            return Err(Error::new(Code::Io, message, "Mend that, then try again.")
                .owner_message("Git, which keeps this folder's history, refused a step.")
                .owner_hint(
                    "Try again. Details has the reason, for whoever looks after this repository.",
                ));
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

/// A name that git printed, which need not be text.
pub fn path_of(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    let name = <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes);
    #[cfg(not(unix))]
    let name = &*String::from_utf8_lossy(bytes);
    Path::new(name).components().collect()
}
