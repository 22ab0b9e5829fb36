//! What the owner may let an agent reach, and what stays hidden whatever they mount.

use std::cell::LazyCell;

use city_protocol::agent::Access;

use crate::{
    backups::RECORDS, card, home::RUNTIME, original::layout, prelude::*, settings, targets::real,
    workspace,
};

const ONLY_THE_WORK: &str = "Choose a folder that holds only the work, such as one in Documents.";

/// The limits on one city's mounts and grants. Every path in it is real.
pub struct Bounds<'a> {
    pub home: &'a Home,
    /// The app's home. A demo's own root lies inside it.
    app: PathBuf,
    root: PathBuf,
    runtime: PathBuf,
    cities: PathBuf,
    city: PathBuf,
    /// The owner's other cities that are kept elsewhere, and linked or registered.
    linked: Vec<PathBuf>,
    /// Resolved when a write mount or a grant is checked, since that takes over 100 system calls.
    records: LazyCell<Vec<PathBuf>, Box<dyn FnOnce() -> Vec<PathBuf>>>,
}

impl<'a> Bounds<'a> {
    pub fn new(home: &'a Home, city: &City) -> Self {
        let records = RECORDS.iter().chain([&files::BACKUPS]);
        let records = records.map(|name| city.path.join(name)).chain([card::path(city)]);
        let records: Vec<_> = records.collect();
        let outer = home.root().ancestors().find(|folder| folder.ends_with(RUNTIME));
        let app = outer.map_or(home.root(), files::folder_of);
        let links = entries(&home.folder()).filter(|path| path.is_symlink() && is_city(path));
        let registered = layout::registered(home).into_iter().map(|(_, path)| path);
        let links = links.chain(registered.filter(|path| is_city(path)));
        Self {
            home,
            app: real(app),
            root: real(home.root()),
            runtime: real(&app.join(RUNTIME)),
            cities: real(&home.folder()),
            city: city.path.clone(),
            linked: links.map(|link| real(&link)).collect(),
            records: LazyCell::new(Box::new(move || records.iter().map(|it| real(it)).collect())),
        }
    }

    /// What no agent sees, even in a mount that contains it.
    pub fn hidden(&self) -> Vec<PathBuf> {
        let mut hidden = vec![self.app.clone(), self.runtime.clone(), self.city.clone()];
        for place in self.linked.iter().chain([&self.cities]) {
            if !hidden.iter().any(|known| place.starts_with(known)) {
                hidden.push(place.clone());
            }
        }
        hidden
    }

    pub fn check_mount(&self, target: &Path, access: Access) -> Result<()> {
        let refuse = |problem, hint| Err(forbidden(target, problem, hint));
        if self.is_private(target) {
            return refuse(
                "would show City Hall's private files or agents' workspaces, which no agent may see",
                ONLY_THE_WORK,
            );
        }
        if self.reaches_the_system(target) {
            return refuse(
                "would open the system itself, and with it your keychain",
                ONLY_THE_WORK,
            );
        }
        if access == Access::Write && self.lets_rewrite_a_city(target) {
            return refuse(
                "holds a city's own files, where an agent could change its own permissions",
                "Give read access instead, or choose a folder that holds only the work.",
            );
        }
        Ok(())
    }

    /// A granted folder is opened whole, so it may neither hold nor lie in what is hidden.
    pub fn check_grant(&self, path: &Path) -> Result<()> {
        let overlaps = |place: &PathBuf| place.starts_with(path) || path.starts_with(place);
        if self.hidden().iter().chain(&*self.records).any(overlaps) {
            let hint = "Grant only what the tool needs, such as its own cache folder.";
            return Err(forbidden(path, "would show City Hall's own files", hint));
        }
        if self.reaches_the_system(path) {
            let hint = "Grant only the folder or socket of the one tool that the agent needs.";
            return Err(forbidden(path, "would open your desktop session and its keychain", hint));
        }
        Ok(())
    }

    /// Whether a copy of something would take the core's state or a whole city with it.
    pub fn holds_secrets(&self, source: &Path) -> bool {
        source.starts_with(&self.runtime) || self.hidden().iter().any(|it| it.starts_with(source))
    }

    /// Whether a target inside a hidden folder shows the core's state or any agent's workspace.
    fn is_private(&self, target: &Path) -> bool {
        let hidden = self.hidden();
        let within = || target.ancestors().take_while(|a| hidden.iter().any(|h| a.starts_with(h)));
        if within().next().is_none() {
            return false;
        }
        let in_own_root = self.root != self.app && target.starts_with(&self.root);
        let holds_workspaces = |folder: &Path| {
            folder.ends_with(files::BACKUPS)
                || folder.ends_with(workspace::FOLDER) && is_city(files::folder_of(folder))
        };
        hidden.iter().chain([&self.cities]).any(|place| place.starts_with(target))
            || target.starts_with(&self.runtime) && !in_own_root
            || target.starts_with(&self.app) && !target.starts_with(&self.root)
            || within().any(holds_workspaces)
            || is_city(target)
            || entries(target).any(|child| is_city(&child))
    }

    fn lets_rewrite_a_city(&self, target: &Path) -> bool {
        let hidden = self.hidden();
        let is_covered = |place: &Path| {
            hidden.iter().any(|cover| cover.starts_with(target) && place.starts_with(cover))
        };
        let exposes = |place: &Path| place.starts_with(target) && !is_covered(place);
        let in_another_city = !target.starts_with(&self.city)
            && (self.linked.iter().chain([&self.cities]).any(|city| target.starts_with(city))
                || target.ancestors().take_while(|a| a.starts_with(&self.root)).any(is_city));
        // Whoever can replace a link on the way to the app's home can put another home there.
        let mut signposts = self.home.root().ancestors().filter(|folder| folder.is_symlink());
        in_another_city
            || self.records.iter().any(|record| target.starts_with(record) || exposes(record))
            || signposts.any(|link| exposes(&real(files::folder_of(link))))
    }

    /// Whether a path leads to other processes, or to the session bus and the services on it.
    fn reaches_the_system(&self, path: &Path) -> bool {
        const SESSIONS: &str = "/run/user";
        let in_session = path.strip_prefix(SESSIONS).ok().map(|rest| rest.iter().nth(1));
        let is_service = |name| ["bus", "systemd", "keyring"].iter().any(|known| name == *known);
        Path::new(SESSIONS).starts_with(path)
            || path.starts_with("/proc")
            || in_session.is_some_and(|name| name.is_none_or(is_service))
            || self.home.session_bus().is_some_and(|bus| real(bus).starts_with(path))
    }
}

fn forbidden(path: &Path, problem: &str, hint: &str) -> Error {
    Error::new(Code::Forbidden, format!("{} {problem}.", path.display()), hint)
}

fn is_city(folder: &Path) -> bool {
    folder.join(settings::FILE).is_file()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}
